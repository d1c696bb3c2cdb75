#lang racket/base
;; Two PLT Redex models of the lambda calculus with evaluation contexts, as in lambda.rules.
;; `racket lambda.rkt usual|tuned trace|graph FILE` follows call by value, or takes every step. It
;; prints how many steps or terms it has done within ten seconds, and the CPU seconds that they took.

(require redex/reduction-semantics racket/match)

;; ---------------------------------------------------------------- As Redex's manual writes it
;; Like twhile, it avoids capture, and merges terms that differ in bound names.

(define-language Usual
  (t ::= x (λ x t) (t t))
  (v ::= (λ x t))
  (x ::= variable-not-otherwise-mentioned)
  (E ::= hole (E t) (v E))
  (C ::= hole (C t) (t C) (λ x C))
  #:binding-forms (λ x t #:refers-to x))

(define-metafunction Usual
  [(replace t_body x t) (substitute t_body x t)])

(define usual-by-value
  (reduction-relation Usual (--> (in-hole E ((λ x t) v)) (in-hole E (replace t x v)))))

(define usual-anywhere
  (reduction-relation Usual (--> (in-hole C ((λ x t) t_1)) (in-hole C (replace t x t_1)))))

;; ---------------------------------------------------------------- Tuned for these inputs
;; It does neither, since they substitute only closed terms. It matches subterms with `any`: a
;; nonterminal there would parse each of them again at each step.

(define-language Tuned
  (v ::= (λ variable any))
  (E ::= hole (E any) (v E))
  (C ::= hole (C any) (any C) (λ variable C)))

(define (subst name value body)
  (match body
    [(list 'λ own inner) (if (eq? own name) body (list 'λ own (subst name value inner)))]
    [(list left right) (list (subst name value left) (subst name value right))]
    [_ (if (eq? body name) value body)]))

(define tuned-by-value
  (reduction-relation Tuned
    (--> (in-hole E ((λ variable any) v))
         (in-hole E ,(subst (term variable) (term v) (term any))))))

(define tuned-anywhere
  (reduction-relation Tuned
    (--> (in-hole C ((λ variable any) any_1))
         (in-hole C ,(subst (term variable) (term any_1) (term any))))))

;; ---------------------------------------------------------------- Measuring

(define count 0)
(define (count!) (set! count (add1 count)))

(define (trace relation term)
  (match (apply-reduction-relation relation term)
    ['() (void)]
    [(cons next _) (count!) (trace relation next)]))

;; The text of a term with each bound name as the distance to its binder. Racket's hash would look
;; at only the first parts of a list.
(define (nameless term)
  (format "~s" (let walk ([term term] [bound '()])
                 (match term
                   [(list 'λ name body) (list (walk body (cons name bound)))]
                   [(list left right) (list (walk left bound) (walk right bound))]
                   [name (or (for/first ([own bound] [index (in-naturals)] #:when (eq? own name)) index)
                             name)]))))

(define (graph relation term key)
  (define seen (make-hash))
  (let visit ([term term])
    (define own (key term))
    (unless (hash-ref seen own #f)
      (hash-set! seen own #t)
      (count!)
      (for-each visit (apply-reduction-relation relation term)))))

(module+ main
  (match-define (vector model command file) (current-command-line-arguments))
  (define term (call-with-input-file file read))
  (define start (current-process-milliseconds))
  (define (seconds) (/ (- (current-process-milliseconds) start) 1000.0))
  ;; One step alone may take minutes, so the work is given up from outside.
  (define worker
    (thread (λ ()
              (match (list model command)
                ['("usual" "trace") (trace usual-by-value term)]
                ['("tuned" "trace") (trace tuned-by-value term)]
                ['("usual" "graph") (graph usual-anywhere term nameless)]
                ['("tuned" "graph") (graph tuned-anywhere term (λ (term) (format "~s" term)))]))))
  (let wait ()
    (unless (or (sync/timeout 0.1 worker) (>= (seconds) 10))
      (wait)))
  (printf "~a ~a\n" count (seconds)))
