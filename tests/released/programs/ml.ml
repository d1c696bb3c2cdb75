let id x = x
let twin = fun n -> (n, n)
let rec last (l : 'a list) = match l with [] -> id 0 | x :: r -> last r;;
let (a, b) = twin (id true) in if not a then (1, b) else (last [b], a && b)
