(* No annotation: the `+` alone says that this is int -> int -> int. *)
let add x y = x + y
