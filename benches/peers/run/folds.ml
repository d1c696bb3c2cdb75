(* Maps, filters and folds 2,000 lists of 500 numbers, with closures. *)
let rec range n = if n = 0 then [] else n :: range (n - 1);;
let rec map f list = match list with [] -> [] | x :: rest -> f x :: map f rest;;
let rec filter keep list =
  match list with
  | [] -> []
  | x :: rest -> if keep x then x :: filter keep rest else filter keep rest;;
let rec fold f sum list = match list with [] -> sum | x :: rest -> fold f (f sum x) rest;;

let rec rounds k sum =
  if k = 0 then sum
  else
    let kept = filter (fun x -> x / 3 * 3 = x) (map (fun x -> x * x + k) (range 500)) in
    rounds (k - 1) (fold (fun a b -> a + b) sum kept);;

rounds 2000 0
