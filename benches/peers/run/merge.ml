(* Sorts 600 lists of 200 scrambled numbers by merging, and adds up the least of each. *)
let rec scrambled n x =
  if n = 0 then [] else x :: scrambled (n - 1) (let y = x * 75 + 74 in y - y / 65537 * 65537);;

let rec split list =
  match list with
  | [] -> ([], [])
  | x :: rest -> let (left, right) = split rest in (x :: right, left);;

let rec merge left right =
  match left with
  | [] -> right
  | x :: xs ->
    (match right with
     | [] -> left
     | y :: ys -> if x <= y then x :: merge xs right else y :: merge left ys);;

let rec sort list =
  let (left, right) = split list in
  match right with [] -> list | _ -> merge (sort left) (sort right);;

let rec rounds k sum =
  if k = 0 then sum
  else match sort (scrambled 200 k) with [] -> sum | least :: _ -> rounds (k - 1) (sum + least);;

rounds 600 0
