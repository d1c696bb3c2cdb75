//! The folders of `src` import one another in one direction, and the kernel trusts only the core.

use std::collections::{BTreeMap, BTreeSet};

use crate::common;

/// A module or an item, from the root of the crate.
type Path = Vec<String>;

/// Each path that code writes, with `a::{b, c}` as `a::b` and `a::c`, and the name that it goes by.
fn paths(code: &str) -> Vec<(Path, String)> {
    let spaced = code.replace("::", " → ");
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let spaced: String = spaced
        .chars()
        .flat_map(|letter| if is_letter(letter) { vec![letter] } else { vec![' ', letter, ' '] })
        .collect();
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let (mut found, mut path, mut prefixes) = (Vec::new(), Path::new(), Vec::<Path>::new());
    for window in words.windows(3) {
        match *window {
            ["→", "{", _] => prefixes.push(path.clone()),
            ["}", ..] => drop(prefixes.pop()),
            [word, next, alias] if word.starts_with(is_letter) => {
                if path.is_empty() {
                    path = prefixes.last().cloned().unwrap_or_default();
                }
                path.push(word.to_owned());
                if next != "→" {
                    found.push((
                        std::mem::take(&mut path),
                        if next == "as" { alias } else { word }.to_owned(),
                    ));
                }
                continue;
            }
            ["→", next, _] if next.starts_with(is_letter) => continue,
            _ => {}
        }
        path.clear();
    }
    found
}

/// What each module of the library names, followed through re-exports to where it is defined.
fn imports() -> BTreeMap<Path, BTreeSet<Path>> {
    let mut sources = BTreeMap::new();
    for file in common::files("src", "rs") {
        let relative = file.strip_prefix(common::root().join("src")).unwrap().with_extension("");
        let parts = relative.iter().map(|part| part.to_string_lossy().into_owned());
        let module: Path = parts.filter(|part| part != "mod" && part != "lib").collect();
        let text = std::fs::read_to_string(file).unwrap();
        let code: Vec<&str> =
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        sources.insert(module, code.join("\n") + "\n;;");
    }
    sources.retain(|module, _| !module.starts_with(&["bin".to_owned()]));
    let absolute = |module: &Path, path: &[String]| {
        let is_child = sources.contains_key(&[module, &path[..1]].concat());
        let is_own =
            path.len() > 1 && (is_child || ["crate", "super", "self"].contains(&&*path[0]));
        is_own.then(|| {
            path.iter().fold(module.clone(), |mut whole, part| {
                match part.as_str() {
                    "crate" => whole.clear(),
                    "super" => drop(whole.pop()),
                    "self" => {}
                    _ => whole.push(part.clone()),
                }
                whole
            })
        })
    };
    let mut aliases = BTreeMap::new();
    for (module, code) in &sources {
        let uses = code
            .split_inclusive(';')
            .filter(|item| item.split_whitespace().any(|word| word == "use"));
        for (path, name) in uses.flat_map(|item| paths(&format!("{item};"))) {
            aliases.extend(
                absolute(module, &path).map(|path| ([&module[..], &[name]].concat(), path)),
            );
        }
    }
    let defined = |mut path: Path| {
        while let Some((length, target)) = (1..=path.len())
            .filter(|&length| !sources.contains_key(&path[..length]))
            .find_map(|length| Some((length, aliases.get(&path[..length])?)))
        {
            path.splice(..length, target.iter().cloned());
        }
        while !sources.contains_key(&path) {
            path.pop();
        }
        path
    };
    let named = |module, code| {
        paths(code).iter().filter_map(|(path, _)| absolute(module, path)).map(defined).collect()
    };
    sources.iter().map(|(module, code)| (module.clone(), named(module, code))).collect()
}

/// The shortest way from a module back to itself.
fn circle<'p>(
    edges: &BTreeSet<[&'p [String]; 2]>,
    start: &'p [String],
) -> Option<Vec<&'p [String]>> {
    let (mut ways, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(way) = ways.pop_front() {
        for &[_, next] in edges.iter().filter(|[from, _]| Some(from) == way.last()) {
            let longer = [&way[..], &[next]].concat();
            if next == start {
                return Some(longer);
            }
            ways.extend(seen.insert(next).then_some(longer));
        }
    }
    None
}

#[test]
fn no_folder_imports_in_a_circle() {
    let imports = imports();
    // An import joins the two siblings at which its ends part.
    let edges = imports.iter().flat_map(|(from, targets)| {
        targets.iter().filter_map(move |to| {
            let fork = from.iter().zip(to).position(|(from, to)| from != to)?;
            Some([&from[..=fork], &to[..=fork]])
        })
    });
    let edges: BTreeSet<_> = edges.collect();
    assert!(edges.iter().any(|[from, to]| *from == ["marking"] && *to == ["kernel"]));
    let folders: BTreeSet<&[String]> =
        imports.keys().filter_map(|module| Some(module.split_last()?.1)).collect();
    let circles = folders.into_iter().filter_map(|folder| circle(&edges, folder));
    let circles: Vec<String> = circles
        .map(|way| way.iter().map(|module| module.join("/")).collect::<Vec<_>>().join(" → "))
        .collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn the_kernel_imports_only_the_core() {
    let imports = imports();
    let kernel =
        imports.iter().filter(|(module, _)| module.first().is_some_and(|top| top == "kernel"));
    let used: BTreeSet<&str> = kernel
        .flat_map(|(_, targets)| targets)
        .filter_map(|target| Some(target.first()?.as_str()))
        .collect();
    let allowed = BTreeSet::from(["core", "kernel", "limits", "stack"]);
    assert!(used.contains("core") && used.is_subset(&allowed), "{used:?}");
}
