#lang racket/base
;; A PLT Redex model of the lambda calculus with evaluation contexts, as in lambda.rules.
;; `racket lambda.rkt trace FILE` follows call by value, and `graph FILE` takes every step.
;; Each prints a count and the CPU seconds that it took, without starting or reading.

(require redex/reduction-semantics racket/match)

;; Subterms are matched with `any`: a nonterminal there would parse each of them again at each step.
(define-language Lambda
  (v ::= (λ variable any))
  (E ::= hole (E any) (v E))
  (C ::= hole (C any) (any C) (λ variable C)))

;; Redex's own `substitute` and `#:binding-forms` rename every binder that is matched, which is far
;; slower. These inputs substitute only closed terms, so no name can be captured.
(define (subst name value body)
  (match body
    [(list 'λ own inner) (if (eq? own name) body (list 'λ own (subst name value inner)))]
    [(list left right) (list (subst name value left) (subst name value right))]
    [_ (if (eq? body name) value body)]))

(define by-value
  (reduction-relation Lambda
    (--> (in-hole E ((λ variable any) v))
         (in-hole E ,(subst (term variable) (term v) (term any))))))

(define anywhere
  (reduction-relation Lambda
    (--> (in-hole C ((λ variable any) any_1))
         (in-hole C ,(subst (term variable) (term any_1) (term any))))))

(define (seconds-since start) (/ (- (current-process-milliseconds) start) 1000.0))

;; The steps that are taken in ten seconds at most.
(define (trace term start)
  (let loop ([term term] [steps 0])
    (match (if (< (seconds-since start) 10) (apply-reduction-relation by-value term) '())
      ['() steps]
      [(cons next _) (loop next (add1 steps))])))

;; Terms are kept by their text, since Racket's hash looks at only the first parts of a list.
(define (graph term start)
  (define seen (make-hash))
  (let visit ([term term])
    (define text (format "~s" term))
    (unless (hash-ref seen text #f)
      (hash-set! seen text #t)
      (for-each visit (apply-reduction-relation anywhere term))))
  (hash-count seen))

(module+ main
  (match-define (vector command file) (current-command-line-arguments))
  (define term (call-with-input-file file read))
  (define start (current-process-milliseconds))
  (define count ((if (equal? command "graph") graph trace) term start))
  (printf "~a ~a\n" count (seconds-since start)))
