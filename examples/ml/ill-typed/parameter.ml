(* Unlike a `let`, a parameter is not generalised. Compare ../identity.ml. *)
(fun id -> (id 1, id true)) (fun x -> x)
