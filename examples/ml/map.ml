(* The program's type is that of its last phrase: (int * bool) list. *)
let rec map f list =
  match list with
  | [] -> []
  | x :: rest -> f x :: map f rest;;

map (fun n -> (n * n, n < 3)) [1; 2; 3]
