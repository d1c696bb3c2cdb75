(* The factorial in continuation-passing style: int -> (int -> 'a) -> 'a. *)
let rec factorial n k =
  if n = 0 then k 1
  else let k' result = k (n * result) in factorial (n - 1) k';;

factorial 10 (fun result -> result)
