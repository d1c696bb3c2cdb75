(λf. λx. f x : (unit → unit) → unit → unit) (λy. y) ()
