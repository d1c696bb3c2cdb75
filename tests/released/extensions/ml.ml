true = false
