//! Terms of the lambda calculus, as twhile or as Redex reads them.

/// The term of a kind, in Redex's spelling if `is_redex`.
pub fn term(kind: &str, size: usize, is_redex: bool) -> String {
    let apply = |left: String, right: String| format!("({left} {right})");
    let lambda = |name: &str, body: String| match is_redex {
        true => format!("(λ {name} {body})"),
        false => format!("(λ{name}. {body})"),
    };
    let identity = || lambda("x", "x".to_owned());
    let nest = |outer: &dyn Fn() -> String, depth: usize, inner: String| {
        (0..depth).fold(inner, |inner, _| apply(outer(), inner))
    };
    let numeral = |count| lambda("f", lambda("x", nest(&|| "f".to_owned(), count, "x".to_owned())));
    // One numeral applies another to the identity, which takes `size` steps and three more.
    let steps = |inner: usize, size: usize| {
        apply(apply(numeral(size / inner), apply(numeral(inner - 1), identity())), identity())
    };
    match kind {
        "shallow" => apply(nest(&|| numeral(10), size.ilog10() as usize, identity()), identity()),
        "under" => nest(&identity, size / 10, steps(90, size - size / 10)),
        // Each argument has ten states, and takes its steps whatever the others do.
        _ => {
            let chain = || (1..10).fold(identity(), |left, _| apply(left, identity()));
            (0..size.ilog10()).fold("f".to_owned(), |left, _| apply(left, chain()))
        }
    }
}
