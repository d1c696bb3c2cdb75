(* Insertion sort. The 'a of each phrase is one type throughout that phrase. *)
let rec insert (before : 'a -> 'a -> bool) (x : 'a) list =
  match list with
  | [] -> [x]
  | y :: rest -> if before x y then x :: list else y :: insert before x rest

let rec fold f list start =
  match list with
  | [] -> start
  | x :: rest -> f x (fold f rest start)

let sort before (list : 'a list) : 'a list = fold (insert before) list [];;

sort (fun a b -> a <= b) [3; -1; 4; 1; 5]
