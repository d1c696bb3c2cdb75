(λr:{b:Top}. r.b) (if true then {a=true, b=false} else {b={}, c=true})
