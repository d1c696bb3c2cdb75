// The numeral two, applied to the polymorphic identity at its own type.
(λX. λs:X → X. λz:X. s (s z)) [∀Y. Y → Y] (λf:∀Y. Y → Y. f [∀Y. Y → Y] f) (λY. λy:Y. y)
