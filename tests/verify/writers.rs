//! Writes one derivation out in each form that a student might choose.

use serde_json::Value;
use twhile::text::columns;

/// A step or a side condition, with all above it.
#[derive(Clone, Debug)]
pub struct Step {
    pub claim: String,
    pub rule: Option<String>,
    pub premises: Vec<Step>,
    /// Whether [`Sheet::write`] gives its rows.
    pub is_watched: bool,
}

/// A derivation with its definitions.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub root: Step,
    pub definitions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Outline,
    PremisesFirst,
    Numbered,
    Braces,
    Tree,
    Fractions,
    Infer,
    Mathpartir,
    Ebproof,
    Bussproofs,
}

pub const FORMS: [Form; 10] = {
    use Form::*;
    [
        Outline,
        PremisesFirst,
        Numbered,
        Braces,
        Tree,
        Fractions,
        Infer,
        Mathpartir,
        Ebproof,
        Bussproofs,
    ]
};

/// It has no width, and marks the rows of a watched step until they are counted.
const WATCH: char = '\u{200D}';

impl Sheet {
    /// The derivation of a JSON document.
    pub fn of(document: &str) -> Self {
        fn step(nodes: &Value, index: usize) -> Step {
            let (node, text) = (&nodes[index], |value: &Value| value.as_str().map(str::to_owned));
            let premises = node["premises"].as_array().unwrap().iter();
            let premises = premises.map(|premise| step(nodes, premise.as_u64().unwrap() as usize));
            let (claim, rule) = (text(&node["judgment"]).unwrap(), text(&node["rule"]));
            Step { claim, rule, premises: premises.collect(), is_watched: false }
        }
        let document: Value = serde_json::from_str(document).unwrap();
        let definitions = document["definitions"].as_array().unwrap().iter().map(|definition| {
            [&definition["name"], &definition["meaning"]]
                .map(|side| side.as_str().unwrap())
                .join(" = ")
        });
        Self { root: step(&document["nodes"], 0), definitions: definitions.collect() }
    }

    /// The text, and the lines of the watched steps in it.
    pub fn write(&self, form: Form, has_names: bool) -> (String, Vec<usize>) {
        let mut rows = Vec::new();
        match form {
            Form::Tree => rows = self.root.drawn(has_names),
            _ => _ = self.root.write((form, has_names), 0, &mut rows),
        }
        rows.push(String::new());
        let is_latex = FORMS[5..].contains(&form);
        for definition in &self.definitions {
            rows.push(format!(
                "where {}",
                if is_latex { format!("${}$", latex(definition)) } else { definition.clone() }
            ));
        }
        let watched = (1..).zip(&rows).filter(|(_, row)| row.contains(WATCH)).map(|(line, _)| line);
        (rows.join("\n").replace(WATCH, ""), watched.collect())
    }
}

impl Step {
    /// The way from here to each step that has a rule.
    pub fn paths(&self) -> Vec<Vec<usize>> {
        let above = self.premises.iter().enumerate().flat_map(|(index, premise)| {
            premise.paths().into_iter().map(move |path| [vec![index], path].concat())
        });
        self.rule.iter().map(|_| Vec::new()).chain(above).collect()
    }

    pub fn at(&mut self, path: &[usize]) -> &mut Step {
        path.iter().fold(self, |step, &index| &mut step.premises[index])
    }

    fn watch(&self) -> String {
        self.is_watched.then_some(WATCH).into_iter().collect()
    }

    /// Adds its rows, and gives the number of its own.
    fn write(
        &self,
        style @ (form, has_names): (Form, bool),
        depth: usize,
        rows: &mut Vec<String>,
    ) -> usize {
        let (name, watch) = (self.rule.as_deref().filter(|_| has_names), self.watch());
        let label = |before: &str, after: &str| {
            name.map(|name| {
                format!(
                    "{before}{}{after}",
                    if FORMS[5..].contains(&form) { latex(name) } else { name.to_owned() }
                )
            })
            .unwrap_or_default()
        };
        let (claim, formula, indent) = (&self.claim, latex(&self.claim), "  ".repeat(depth));
        let count = self.premises.len();
        let between = match form {
            Form::Braces => ";",
            Form::Fractions => r", \quad",
            Form::Infer => " &",
            Form::Mathpartir => r" \\",
            _ => "",
        };
        let (before, after) = match form {
            Form::Outline => (format!("{indent}{claim}{}", label("   by ", "")), String::new()),
            Form::PremisesFirst => (String::new(), format!("{indent}{claim}{}", label("  (", ")"))),
            Form::Numbered | Form::Tree => Default::default(),
            Form::Braces if self.rule.is_none() => (format!("{indent}{claim}"), String::new()),
            Form::Braces => {
                (format!("{indent}{claim}{} {{", label(" by ", "")), format!("{indent}}}"))
            }
            Form::Ebproof if self.rule.is_none() => (format!(r"\hypo{{{formula}}}"), String::new()),
            Form::Bussproofs if self.rule.is_none() => {
                (format!(r"\AxiomC{{${formula}$}}"), String::new())
            }
            _ if self.rule.is_none() => (formula, String::new()),
            Form::Fractions => {
                (r"\frac{".into(), format!("}}{{{formula}}}{}", label(r"\;(\text{", "})")))
            }
            Form::Infer => (format!(r"\infer{}{{{formula}}}{{", label("[{", "}]")), "}".into()),
            Form::Mathpartir => {
                (format!(r"\inferrule*{}{{", label("[right={", "}]")), format!("}}{{{formula}}}"))
            }
            Form::Ebproof => {
                (String::new(), format!(r"\infer{{{count}}}{}{{{formula}}}", label("[{", "}]")))
            }
            Form::Bussproofs => {
                let inference =
                    ["Unary", "Unary", "Binary", "Trinary", "Quaternary", "Quinary"][count.min(5)];
                let start = if count == 0 {
                    r"\AxiomC{}".into()
                } else {
                    r"\twJoin".repeat(count.saturating_sub(5))
                };
                (
                    String::new(),
                    format!(
                        r"{start}{}\{inference}InfC{{${formula}$}}",
                        label(r"\RightLabel{", "}")
                    ),
                )
            }
        };
        rows.extend((!before.is_empty()).then(|| watch.clone() + &before));
        let mut cited = Vec::new();
        for (index, premise) in self.premises.iter().enumerate() {
            cited.push(premise.write(style, depth + 1, rows).to_string());
            rows.last_mut().unwrap().push_str(if index + 1 < count { between } else { "" });
        }
        rows.extend((!after.is_empty()).then(|| watch.clone() + &after));
        if form == Form::Numbered {
            let from = if cited.is_empty() {
                String::new()
            } else {
                format!(" from {}", cited.join(", "))
            };
            rows.push(format!("{watch}{}. {claim}  {}{from}", rows.len() + 1, label("by ", "")));
        }
        rows.len()
    }

    /// Its rows as a tree, all from one left edge.
    fn drawn(&self, has_names: bool) -> Vec<String> {
        let claim = self.watch() + &self.claim;
        let Some(rule) = &self.rule else { return vec![claim] };
        let blocks: Vec<Vec<String>> =
            self.premises.iter().map(|premise| premise.drawn(has_names)).collect();
        let mut rows = vec![String::new(); blocks.iter().map(Vec::len).max().unwrap_or(0)];
        let width = |row: &String| columns(&row.replace(WATCH, ""));
        for block in blocks {
            let left = rows
                .iter()
                .map(width)
                .max()
                .map_or(0, |width| if width > 0 { width + 3 } else { 0 });
            for (row, part) in rows.iter_mut().rev().zip(block.iter().rev()) {
                *row += &(" ".repeat(left - width(row)) + part);
            }
        }
        let length = rows.last().map_or(0, width).max(width(&claim)).max(3);
        let name = if has_names { rule } else { "" };
        rows.extend([format!("{}{} {name}", self.watch(), "-".repeat(length)), claim]);
        rows
    }
}

fn latex(text: &str) -> String {
    let spelt = |character| match character {
        '⊢' => r"\vdash ".into(),
        '↦' => r"\mapsto ".into(),
        'Γ' => r"\Gamma{}".into(),
        '∅' => r"\varnothing{}".into(),
        '⇓' => r"\Downarrow ".into(),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '{' | '}' | '%' | '&' | '#' | '$' | '_' | ' ' => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(spelt).collect()
}
