//! Specialising the rules changes nothing that a user sees: not the results, the output, the
//! messages or the fuel.

use twhile::engine::{Console, Ending, Limit, Specialising};
use twhile::generate::Samples;
use twhile::{Arena, Language, RunOptions, Session, Shipped, Source};

use crate::seeds;

/// Gives the numbers from 1 up, and keeps what is written.
#[derive(Debug, Default, PartialEq)]
struct Transcript {
    words: u32,
    written: String,
}

impl Console for Transcript {
    fn read(&mut self) -> Option<String> {
        self.words += 1;
        self.written.push('?');
        Some(self.words.to_string())
    }

    fn write(&mut self, text: &str) -> bool {
        self.written.push_str(text);
        true
    }
}

#[derive(Debug, PartialEq)]
struct Seen {
    ending: Option<Ending>,
    transcript: Transcript,
    results: Vec<String>,
    messages: Vec<String>,
}

/// What a run shows, and how many of its steps were specialised.
fn run(language: &Language, program: &str, fuel: u64, specialising: Specialising) -> (Seen, u64) {
    let (arena, mut transcript) = (Arena::new(), Transcript::default());
    let mut session = Session::new(language, &arena);
    session.specialising = specialising;
    let options = RunOptions { fuel: Some(fuel), unchecked: true, ..RunOptions::default() };
    let source = Source::new("program", program);
    let run = session.check_and_run(&source, options, &mut transcript, |_| {}).unwrap();
    let results = session.results(&run.report.outputs);
    let messages = run.report.diagnostics.iter().map(ToString::to_string).collect();
    (Seen { ending: run.ending, transcript, results, messages }, run.report.specialised_steps)
}

/// Returns how many steps were specialised.
#[track_caller]
fn assert_same(language: &Language, program: &str, fuel: u64) -> u64 {
    let (plain, none) = run(language, program, fuel, Specialising::Never);
    let (specialised, steps) = run(language, program, fuel, Specialising::Always);
    assert_eq!((specialised, 0), (plain, none), "with {fuel} steps of fuel: {program}");
    steps
}

/// Each takes some thousands of steps.
const PROGRAMS: &[(&str, &str)] = &[
    // Scopes that hide a name, and updates on both sides of the declaration.
    (
        "twhile",
        "int i; int s; while i <= 300 do { s := s + i; int s; s := i * 2; i := i + 1;
         if s <= 100 && !(s = 8) then { bool i; i := true } else { int t; t := s } }",
    ),
    ("twhile", "int x; x := 1; int i; while true do { i := i + 1; if 300 <= i then x := x * 2 else skip }"),
    ("twhile", "int i; while true do { i := i + 1; if i = 400 then i := i = 0 else skip }"),
    ("twhile", "int i; while true do { i := i + 1; if i = 400 then i := j else skip }"),
    (
        "twhile-plus",
        "int a[20], i, s; for (i := 0; i < 400; i := i + 1) { if i % 3 = 0 then continue;
         a[i % 20] := a[(i + 7) % 20] + i; if i > 350 then break }; s := a[3] / (i - 352)",
    ),
    // More closures at one call than it has traces for.
    (
        "ml",
        "let rec all fs x = match fs with [] -> x | f :: rest -> all rest (f x);;
         let fs = [(fun x -> x + 1); (fun x -> x - 2); (fun x -> x * 1); (fun x -> x / 1); (fun x -> x);
           (fun x -> -x); (fun x -> 3 + x); (fun x -> fst (x, 1)); (fun x -> snd (1, x));
           (fun x -> let y = x in y); (fun x -> if x < 0 then 1 else x); (fun x -> x + 5)];;
         let rec go n x = if n = 0 then x else go (n - 1) (all fs x);; go 30 0",
    ),
    // Arguments that change places, and environments that closures keep.
    (
        "ml",
        "let rec turn n a b c = if n = 0 then (a, (b, c)) else turn (n - 1) b c (a + n);;
         let rec adders n = if n = 0 then [] else (fun x -> x + n) :: adders (n - 1);;
         let rec sum fs = match fs with [] -> 0 | f :: fs -> f 1 + sum fs;;
         (turn 100 1 2 3, sum (adders 100))",
    ),
    ("ml", "let rec down n = 1 + (if n = 0 then 1 / n else down (n - 1));; down 300"),
    ("ml", "let rec down n = 1 + (if n = 0 then true else down (n - 1));; down 300"),
    (
        "minic",
        "int fib(int n) { if (n < 2) return n; return fib(n - 1) + fib(n - 2); }
         int main() { putInt(fib(11)); }",
    ),
    // One array under two names, with reads and writes in between.
    (
        "minic",
        "int g; void mix(int a[9], int b[9], int i) { a[i] = b[8 - i] + 1; b[i] = a[i] + g; g = g + 1; }
         int main() { int a[9], i; float x = 1; for (i = 0; i < 60; i = i + 1) {
           mix(a, a, i - i / 9 * 9); x = x * 1.5; putInt(a[4]); if (i / 20 * 20 == i) g = getInt(); }
           putFloat(x); }",
    ),
    ("minic", "int main() { int a[150], i; for (;;) { a[i] = i; putInt(i); i = i + 1; } }"),
];

#[test]
fn loops_and_calls_end_alike_at_the_same_step() {
    for (name, program) in PROGRAMS {
        let language = Language::shipped(name).unwrap();
        let is_short = |&fuel: &u64| {
            let ending = run(&language, program, fuel, Specialising::Never).0.ending;
            matches!(ending, Some(Ending::Stopped { limit: Limit::Steps(_), .. }))
        };
        let needed = Vec::from_iter(0..50_000).partition_point(is_short) as u64;
        assert!((2_000..50_000).contains(&needed), "{needed} steps: {program}");
        for fuel in [needed / 3, needed / 2, needed - 1, needed] {
            assert_same(&language, program, fuel);
        }
        let steps = assert_same(&language, program, 100_000);
        assert!(steps * 2 > needed, "{steps} of {needed} steps are specialised: {program}");
    }
}

#[test]
fn generated_programs_end_alike_whether_or_not_they_are_well_typed() {
    for &shipped in Shipped::ALL.iter() {
        let language = Language::load(shipped.source()).unwrap();
        let (mut samples, mut steps) = (Samples::new(&language, 20, 1), 0);
        for _ in seeds(40) {
            for sample in [samples.well_typed(), samples.ill_typed()] {
                steps += assert_same(&language, &sample.unwrap().text, 3_000);
            }
        }
        assert!(steps > 0, "{}", shipped.name);
    }
}

#[test]
fn long_runs_are_specialised_unasked_and_short_ones_are_not() {
    let language = Language::shipped("twhile").unwrap();
    let steps = |turns: u64| {
        let program = format!("int i; while !i = {turns} do i := i + 1");
        let (seen, steps) = run(&language, &program, 10_000_000, Specialising::default());
        assert_eq!(seen.results, [format!("i = {turns}")]);
        steps
    };
    assert_eq!(steps(100), 0);
    // Each turn takes nine steps.
    assert!(steps(200_000) > 1_700_000);
}
