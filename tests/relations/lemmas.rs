//! A search through many states answers its small steps from lemmas. It must find what the rules say.

use std::collections::BTreeSet;

use crate::common::rules::Rules;
use crate::{answers, example, final_stores};

/// The goal for some last values of `x` and `y`.
type Goal = fn(&str, &str) -> String;

/// Enough for thousands of states, which is when lemmas start.
const PROCESSES: usize = 6;

fn program() -> String {
    let processes = (1..=PROCESSES).map(|number| format!("(y := x + {number}; x := y + y)"));
    processes.collect::<Vec<_>>().join(" par ")
}

/// The same race, but its steps come first and its variables are in a store.
fn with_a_store() -> Rules {
    Rules::new(
        "language Stores
syntax
  numeral   n, a, b ::= INTEGER
  name      v       ::= NAME
  statement S       ::= done | y := x + n | x := y + y | S; S @Seq | S par S | (S) @group
  store     σ       ::= v ↦ n
precedence
  right par
  right ;
relation ⟨S, σ⟩ → ⟨S′, σ′⟩   gives S′ σ′

σ(`p`) = a
--- SetY
⟨y := x + n, σ⟩ → ⟨done, σ[`q` := ⟦a + n⟧]⟩

σ(`q`) = b
--- SetX
⟨x := y + y, σ⟩ → ⟨done, σ[`p` := ⟦b + b⟧]⟩

⟨S₁, σ⟩ → ⟨done, σ′⟩
--- Seq
⟨S₁; S₂, σ⟩ → ⟨S₂, σ′⟩

⟨S₁, σ⟩ → ⟨S₁′, σ′⟩
--- Left
⟨S₁ par S₂, σ⟩ → ⟨S₁′ par S₂, σ′⟩

⟨S₂, σ⟩ → ⟨S₂′, σ′⟩
--- Right
⟨S₁ par S₂, σ⟩ → ⟨S₁ par S₂′, σ′⟩

--- Join
⟨done par done, σ⟩ → ⟨done, σ⟩

relation S ends with a and b   gives a b

⟨S, ∅[`p` ↦ 0][`q` ↦ 0]⟩ →* ⟨done, σ⟩    σ(`p`) = a    σ(`q`) = b
--- Ends
S ends with a and b

relation ⟨S, σ⟩ →* ⟨S′, σ′⟩   gives S′ σ′

--- Start
⟨S, σ⟩ →* ⟨S, σ⟩

⟨S, σ⟩ →* ⟨S₁, σ₁⟩    ⟨S₁, σ₁⟩ → ⟨S₂, σ₂⟩
--- Step
⟨S, σ⟩ →* ⟨S₂, σ₂⟩
",
    )
}

#[test]
fn many_processes_end_in_the_stores_of_every_interleaving() {
    let goals: [(Rules, Goal); 2] = [
        (example("race"), |x, y| format!("⟨{}, 0, 0⟩ →* ⟨done, {x}, {y}⟩", program())),
        (with_a_store(), |x, y| format!("{} ends with {x} and {y}", program())),
    ];
    for (rules, goal) in goals {
        let last_two = |answer: &String| {
            let mut numbers =
                answer.rsplit(|letter: char| !letter.is_ascii_digit()).flat_map(str::parse);
            numbers.next().zip(numbers.next()).map(|(y, x)| (x, y)).unwrap()
        };
        let found: BTreeSet<(usize, usize)> =
            answers(&rules, &goal("?", "?")).iter().map(last_two).collect();
        assert_eq!(found, final_stores::<PROCESSES>());

        let (x, y) = found.last().unwrap();
        rules.proves("derive", &[&goal(&x.to_string(), &y.to_string())]);
        rules.refutes("derive", &[&goal("3", "1")]);
    }
}
