//! Times twhile beside its peers, and prints Markdown tables. A peer that is not installed is skipped.
//!
//! `cargo bench` runs every table; `cargo bench -- peers run search trace soundness growth editor library` picks among them.

mod editor;
mod homework;
mod inputs;
mod lambda;
mod measure;
mod minic;
mod programs;

use std::time::Instant;
use std::{env, fs};

use inputs::file;
use measure::{cost, duration, printed, save};
use twhile::proof::{Options, Proof};
use twhile::{Arena, Keep, Language, Session, Source};

const BUGS: [&str; 8] = [
    "if-cond",
    "while-cond",
    "assign-types",
    "add-right",
    "le-int",
    "not-any",
    "else-branch",
    "while-body",
];

fn main() {
    let arguments: Vec<String> =
        env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, name] = &arguments[..]
        && flag == "--write"
    {
        return fs::write(name, inputs::contents(name)).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    for model in ["twhile.pl", "search.pl", "twhile.rkt", "lambda.rkt", "lambda.rules"] {
        fs::copy(format!("benches/peers/{model}"), folder.path().join(model)).unwrap();
    }
    for rules in ["less.rules", "subtyping.rules", "deduction.rules", "race.rules"] {
        fs::copy(format!("examples/relations/{rules}"), folder.path().join(rules)).unwrap();
    }
    for bug in BUGS {
        fs::copy(
            format!("tests/soundness/bugs/{bug}.rules"),
            folder.path().join(format!("{bug}.rules")),
        )
        .unwrap();
    }
    for program in fs::read_dir("benches/peers/run").unwrap().map(Result::unwrap) {
        fs::copy(program.path(), folder.path().join(program.file_name())).unwrap();
    }
    env::set_current_dir(folder.path()).unwrap();
    printed("raco make twhile.rkt lambda.rkt");
    let tables: [(&str, fn()); 8] = [
        ("peers", peers),
        ("run", run),
        ("search", search),
        ("trace", trace),
        ("soundness", soundness),
        ("growth", growth),
        ("editor", editor::table),
        ("library", library),
    ];
    for (name, table) in tables {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            table();
        }
    }
}

/// Makes the inputs that a command names.
fn prepared(line: &str) -> &str {
    let is_input = |word: &&str| {
        word.rsplit_once('-')
            .is_some_and(|(_, rest)| rest.starts_with(char::is_numeric) && rest.contains('.'))
    };
    line.split(' ').filter(is_input).for_each(|name| _ = file(name));
    line
}

fn header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

/// One row for each peer, and the factor by which twhile is faster.
fn compare(work: &str, ours: &str, peers: &[(&str, &str)]) {
    let ours = cost(prepared(ours), 0).expect("twhile is built");
    for (peer, line) in peers {
        match cost(prepared(line), 0) {
            Some(theirs) => println!(
                "| {work} | {ours} | {peer} | {theirs} | {:.2} |",
                theirs.seconds / ours.seconds
            ),
            None => println!("| {work} | {ours} | {peer} | not installed | |"),
        }
    }
}

fn peers() {
    header(&["work", "twhile", "peer", "peer's cost", "times as fast"]);
    let prolog = |mode: &str, input: &str| format!("swipl -O twhile.pl {mode} {input}.prolog");
    let check = |input: &str, others: &[(&str, &str)]| {
        let prolog = prolog("check", input);
        compare(
            &format!("`check -q`, {input}"),
            &format!("twhile check -q {input}.tw"),
            &[&[("Prolog", prolog.as_str())], others].concat(),
        );
    };
    check(
        "mixed-1000000",
        &[
            ("tcc", "tcc -w -c mixed-1000000.c -o out.o"),
            ("gcc", "gcc -w -fsyntax-only mixed-1000000.c"),
        ],
    );
    check("mixed-100000", &[]);
    check("mixed-1000", &[("Redex", "racket twhile.rkt check mixed-1000.redex")]);
    for input in ["decls-1000000", "nested-1000000", "exprs-30000"] {
        check(input, &[]);
    }
    for format in ["outline", "tree"] {
        let ours = format!("twhile check --format {format} mixed-100000.tw");
        compare(
            &format!("{format}, mixed-100000"),
            &ours,
            &[("Prolog", &prolog("print", "mixed-100000"))],
        );
    }
    save(prepared("twhile check --format outline mixed-100000.tw"), "outline100000");
    compare(
        "`verify`, the outline of mixed-100000",
        "twhile verify outline100000",
        &[("printing it", "twhile check --format outline mixed-100000.tw")],
    );
    homework::hand_in("answers", 1_000);
    let marking = "twhile verify answers --against question.tw --format csv --feedback feedback";
    println!(
        "| `verify --feedback`, 1,000 answers of 30 steps | {} | | | |",
        cost(marking, 1).unwrap()
    );
    compare(
        "tree, mixed-10",
        "twhile check mixed-10.tw",
        &[("Prolog", &prolog("check", "mixed-10")), ("an empty process", "true")],
    );
    compare(
        "`check -q`, 1,000 times mixed-10",
        &format!("twhile check -q{}", " mixed-10.tw".repeat(1000)),
        &[("one file", "twhile check -q mixed-10.tw")],
    );
    for input in ["minic-100000", "minic-10"] {
        compare(
            &format!("`check -q`, {input}"),
            &format!("twhile check -q {input}.mc"),
            &[("gcc", &format!("gcc -w -fsyntax-only {input}.c"))],
        );
    }
}

/// Each program has a twin in Python, which must print the same. Only `tuned` were tuned on.
fn run() {
    header(&["program", "twhile", "CPython", "times CPython's time"]);
    let tuned = ["loop.tw", "fib.ml", "fib.mc", "sieve.mc", "queens.ml"];
    let others = ["gcd.tw", "triples.tw", "folds.ml", "merge.ml", "sort.mc", "collatz.mc"];
    for program in tuned.into_iter().chain(others) {
        let (name, _) = program.split_once('.').unwrap();
        let lines = [format!("twhile run {program}"), format!("python3 {name}.py")];
        let [Some(ours), Some(theirs)] = lines.each_ref().map(|line| cost(line, 0)) else {
            return println!("| `{program}` | | not installed | |");
        };
        let [own, twin] = lines.map(|line| printed(&line).unwrap());
        assert_eq!(own.trim_end(), twin.trim_end(), "{program}");
        println!("| `{program}` | {ours} | {theirs} | {:.1} |", ours.seconds / theirs.seconds);
    }
}

/// Goals are written without spaces, since a command is split at them.
fn search() {
    header(&["work", "twhile", "peer", "peer's cost", "times as fast"]);
    let less = |size| format!("less.rules Z<{}Z{}", "S(".repeat(size), ")".repeat(size));
    let subtype =
        |size| format!("subtyping.rules {}Bool<:{}Top", "Top→".repeat(size), "Bool→".repeat(size));
    let par = |size: usize| {
        let processes = (1..=size).rev().map(|index| format!("(y:=x+{index};x:=y+y)"));
        let program = processes.collect::<Vec<_>>().join("par");
        format!("race.rules --all ⟨{program},0,0⟩→*⟨done,?,?⟩")
    };
    for (task, goal) in [
        ("less 100", less(100)),
        ("subtype 100", subtype(100)),
        ("prove 9", "deduction.rules ε⊢(p→r)∧(q→r)→p∨q→r".to_owned()),
        ("prove 11", "deduction.rules ε⊢p∧q∨p∧r→p∧(q∨r)".to_owned()),
        ("par 7", par(7)),
        ("par 9", par(9)),
    ] {
        let prolog = format!("swipl -O search.pl {task}");
        compare(
            &format!("`{task}`"),
            &format!("twhile derive --rules {goal}"),
            &[("Prolog", &prolog)],
        );
    }
}

/// twhile is timed as a whole process, and Redex only while it takes steps. Redex prints no term, so
/// the rates are those of `trace -q`.
fn trace() {
    let peers = ["Redex, a second", "times as fast", "tuned, a second", "times as fast"];
    header(&[&["work", "count", "printed", "quiet", "a second"][..], &peers].concat());
    for (work, options, input, command) in [
        ("steps, 1,000 deep, by contexts", "ByValue", "under-10000", Some("trace")),
        ("steps, 1,000 deep, by congruence rules", "Beta", "under-10000", None),
        ("steps, up to 40 deep, by contexts", "ByValue", "shallow-10000", Some("trace")),
        ("terms of a reduction graph", "Anywhere --all", "choices-10000", Some("graph")),
    ] {
        let line = format!("twhile trace --rules lambda.rules --relation {options} {input}.lam");
        let [whole, quiet] = [line.clone(), format!("{line} -q")]
            .map(|line| cost(prepared(&line), 0).expect("twhile is built"));
        let summary = printed(&line).unwrap().lines().last().unwrap().replace(',', "");
        let count: f64 = summary.split(' ').find_map(|word| word.parse().ok()).unwrap();
        let ours = count / quiet.seconds;
        let rate = |model: &str| {
            let line = format!("racket lambda.rkt {model} {} {input}.redex", command?);
            let report = printed(prepared(&line))?;
            let (count, seconds) = report.trim().split_once(' ')?;
            // One step is counted even if it has not ended.
            let theirs = count.parse::<f64>().ok()?.max(1.0) / seconds.parse::<f64>().ok()?;
            Some(format!("{theirs:.1} | {:.0}", ours / theirs))
        };
        let [usual, tuned] = ["usual", "tuned"].map(|model| rate(model).unwrap_or("|".to_owned()));
        println!("| {work} | {count} | {whole} | {quiet} | {ours:.0} | {usual} | {tuned} |");
    }
}

fn soundness() {
    header(&["work", "twhile", "Redex", "times as fast"]);
    let figure = |options: &str, field: &str| {
        let report =
            printed(&format!("twhile soundness --seed 1 --format json {options}")).unwrap();
        serde_json::from_str::<serde_json::Value>(&report).unwrap()[field].as_f64().unwrap()
    };
    let start = Instant::now();
    let ours = figure("--seconds 3", "statements") / start.elapsed().as_secs_f64();
    let process =
        |bug| cost(&format!("twhile soundness --rules {bug}.rules --seed 1"), 1).unwrap().seconds;
    let search = |bug| {
        (0..5).map(|_| figure(&format!("--rules {bug}.rules"), "seconds")).fold(f64::MAX, f64::min)
    };
    let (processes, searches) = (BUGS.map(process).iter().sum(), BUGS.map(search).iter().sum());
    let Some(report) = printed("racket twhile.rkt --seconds 10 soundness") else {
        return println!("| statements a second | {ours:.0} | not installed | |");
    };
    let before = |unit: &str| {
        report
            .split(unit)
            .next()
            .and_then(|text| text.rsplit(' ').next()?.parse::<f64>().ok())
            .unwrap()
    };
    let theirs = before(" per second") * before(" statements");
    println!("| statements tested a second | {ours:.0} | {theirs:.0} | {:.0} |", ours / theirs);
    // Redex reports the time of its search alone, without starting, loading or shrinking.
    let hunts = printed("racket twhile.rkt --seed 1 hunt all").unwrap();
    let theirs: f64 = hunts
        .lines()
        .filter_map(|line| line.split('\t').nth(1)?.strip_suffix(" s")?.parse::<f64>().ok())
        .sum();
    for (work, ours) in [
        ("eight bugs found and shrunk", searches),
        ("the same, as eight whole processes", processes),
    ] {
        println!("| {work} | {} | {} | {:.0} |", duration(ours), duration(theirs), theirs / ours);
    }
}

/// How each command grows with ten times the input, whose size stands for `N`.
fn growth() {
    header(&["command", "N", "cost", "time grew", "memory grew", "output grew"]);
    let formats = ["tree", "outline", "json", "latex", "bussproofs", "typst", "html"];
    let mut rows =
        formats.map(|format| (format!("check --format {format} mixed-N.tw"), 100_000, 0)).to_vec();
    for size in [10_000, 100_000] {
        save(
            prepared(&format!("twhile check --format outline mixed-{size}.tw")),
            &format!("outline{size}"),
        );
        save(&format!("twhile check --format json mixed-{size}.tw"), &format!("json{size}"));
    }
    rows.extend(
        [
            ("check -q mixed-N.tw", 1_000_000, 0),
            ("check -q mixed-N.twp", 100_000, 0),
            ("check -q minic-N.mc", 100_000, 0),
            ("check minic-N.mc", 100_000, 0),
            ("check -q lets-N.ml", 100_000, 0),
            ("check lets-N.ml", 10_000, 0),
            ("run loop-N.tw", 1_000_000, 0),
            ("run --derivation loop-N.tw", 10_000, 0),
            ("verify outlineN", 100_000, 0),
            ("verify jsonN", 100_000, 0),
            ("lint --message-format short mixed-N.tw", 100_000, 1),
            ("tokens mixed-N.tw", 100_000, 0),
            ("ast --typed mixed-N.tw", 100_000, 0),
            ("symbols mixed-N.tw", 100_000, 0),
            ("generate --seed 1 --count N", 100_000, 0),
            ("soundness --seed 1 --tests N", 100_000, 0),
            ("check decls-N.tw", 200_000, 0),
            ("check -q errors-N.tw", 100_000, 1),
            ("check -q line-N.tw", 10_000_000, 1),
            ("check name-N.tw", 100_000, 0),
            ("check deep-N.tw", 100_000, 0),
            ("check --rules records-0.rules fields-N.rcd", 100_000, 0),
            ("check --rules rules-N.rules mixed-10.tw", 1_000, 0),
        ]
        .map(|(line, size, status)| (line.to_owned(), size, status)),
    );
    for (line, size, status) in rows {
        let [(small, small_output), (large, large_output)] =
            [size / 10, size].map(|size: usize| {
                let line = format!("twhile {}", line.replace('N', &size.to_string()));
                (
                    cost(prepared(&line), status).unwrap(),
                    save(&line, "output").unwrap().max(1) as f64,
                )
            });
        let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
        println!(
            "| `{line}` | {size} | {large} | {time:.1} | {memory:.1} | {:.1} |",
            large_output / small_output
        );
    }
}

/// The same work without a process, under the system's allocator.
fn library() {
    header(&["library call", "time"]);
    let time = |name: &str, runs: usize, work: &dyn Fn()| {
        let times = (0..runs).map(|_| {
            let start = Instant::now();
            work();
            start.elapsed().as_secs_f64()
        });
        let best = times.fold(f64::MAX, f64::min);
        println!(
            "| {name} | {} |",
            if best < 1e-3 { format!("{:.1} µs", best * 1e6) } else { duration(best) }
        );
    };
    time("`Language::shipped(\"twhile\")`", 50, &|| drop(Language::shipped("twhile")));
    let language = Language::shipped("twhile").unwrap();
    for (input, keep, runs) in [
        ("mixed-10", Keep::Verdict, 1000),
        ("mixed-10", Keep::Derivation, 1000),
        ("mixed-1000000", Keep::Verdict, 3),
        ("mixed-100000", Keep::Derivation, 3),
    ] {
        let source = Source::new(input, fs::read_to_string(file(&format!("{input}.tw"))).unwrap());
        let calls = if keep == Keep::Verdict { "`check`" } else { "`check` and `write_tree`" };
        time(&format!("{calls}, {input}"), runs, &|| {
            let arena = Arena::new();
            let mut session = Session::new(&language, &arena);
            if let Some(derivation) = session.check(&source, keep).derivation {
                let proof = Proof::new(&session, &derivation, &source, &Options::default());
                proof.unwrap().write_tree(&mut std::io::sink()).unwrap();
            }
        });
    }
}
