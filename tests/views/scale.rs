//! Every view of every example, and of programs that nest very deeply.

use serde_json::Value;

use crate::common::{files, root, twhile, twhile_in};

const VIEWS: [&[&str]; 4] =
    [&["tokens"], &["ast", "--typed"], &["symbols"], &["symbols", "--trace"]];

#[test]
fn output_is_linear_in_the_depth_of_nesting() {
    let blocks = |depth: usize| "{ int x; x := 1; ".repeat(depth) + &"}".repeat(depth);
    let sum = |depth: usize| format!("int x; x := x{}", " + x".repeat(depth));
    for (view, program) in VIEWS.iter().flat_map(|view| [(view, blocks as fn(_) -> _), (view, sum)])
    {
        let size = |depth| {
            let seen = twhile_in(root(), &[view, &["-"][..]].concat(), program(depth).as_bytes());
            assert_eq!((seen.status, seen.err.as_str()), (0, ""));
            seen.out.len()
        };
        // Larger positions have more digits.
        assert!(size(20_000) < 13 * size(2_000), "{view:?}");
    }
}

#[test]
fn a_deep_tree_loses_no_node() {
    let seen = twhile(&["ast", "-e", &format!("b := {}true", "!".repeat(100))]);
    let continued = seen.out.matches("continued at").count();
    assert_eq!((continued, seen.out.matches("Not").count()), (4, 100 + 4));
}

#[test]
fn in_every_example_scopes_nest_and_names_resolve() {
    let paths =
        ["tw", "twp", "mc", "ml"].into_iter().flat_map(|extension| files("examples", extension));
    let mut lookups = 0;
    for path in paths {
        let seen = twhile(&["symbols", "--trace", "--format", "json", path.to_str().unwrap()]);
        let document: Value = serde_json::from_str(&seen.out).unwrap();
        let mut open = Vec::new();
        for step in document["trace"].as_array().into_iter().flatten() {
            match step["step"].as_str().unwrap() {
                "open" => open.push(&step["scope"]),
                "close" => assert_eq!(open.pop(), Some(&step["scope"]), "{path:?}"),
                "enter" => assert_eq!(open.last(), Some(&&step["scope"]), "{path:?}: {step}"),
                _ => {}
            }
            if let (Some(symbol), Some(name)) = (step["symbol"].as_u64(), step.get("name")) {
                assert_eq!(&document["symbols"][symbol as usize]["name"], name, "{path:?}");
                lookups += 1;
            }
        }
        assert!(open.is_empty(), "{path:?}");
    }
    assert!(lookups > 200, "only {lookups} names were looked up");
}
