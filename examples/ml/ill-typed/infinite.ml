(* The type of x would have to contain itself. *)
fun x -> x x
