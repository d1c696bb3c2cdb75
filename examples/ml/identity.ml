(* A `let` generalises, so each use of `id` has a type of its own. *)
let id x = x in (id 1, id true)
