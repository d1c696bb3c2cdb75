(* Counts the ways to place 10 queens. *)
let rec safe column distance placed =
  match placed with
  | [] -> true
  | other :: rest ->
    other <> column && other <> column + distance && other <> column - distance
    && safe column (distance + 1) rest;;

let rec count left column placed =
  if left = 0 then 1
  else if column = 0 then 0
  else
    (if safe column 1 placed then count (left - 1) 10 (column :: placed) else 0)
    + count left (column - 1) placed;;

count 10 10 []
