//! Writes MiniC programs that look like a student's, to be checked by twhile and by gcc.
//!
//! Invariant: a program is well typed, and is also C after `examples/minic/prelude.h`.

/// How deeply statements nest in a function's body.
const NESTING: usize = 3;

/// The size of every array, so that any of them suits any array parameter.
const SIZE: usize = 64;

const VERBS: [&str; 8] = ["count", "scan", "merge", "scale", "find", "update", "blend", "rank"];

/// A program of about `lines` lines. The same seed gives the same text.
pub fn program(lines: usize, seed: u64) -> String {
    let mut writer = Writer {
        random: fastrand::Rng::with_seed(seed),
        text: String::new(),
        lines: 0,
        functions: Vec::new(),
    };
    writer.line(0, "int total;");
    writer.line(0, &format!("int table[{SIZE}] = {{1, 2, 3, 5, 8}};"));
    // A function has 30 lines or so, and `main` takes what is left.
    while writer.lines + 60 < lines {
        writer.function();
    }
    writer.line(0, "int main() {");
    writer.line(1, &format!("int count = getInt(), values[{SIZE}];"));
    writer.line(1, "float weight = 1;");
    writer.body(lines.saturating_sub(2), 0);
    writer.line(1, "return 0;");
    writer.line(0, "}");
    writer.text
}

/// Every function sees `values`, `count`, `weight`, `index`, `sum`, `mean` and `done`.
struct Writer {
    random: fastrand::Rng,
    text: String,
    lines: usize,
    /// Those written so far. Each takes an array, an int and a float, and returns an int.
    functions: Vec<String>,
}

impl Writer {
    fn pick(&mut self, words: &[&str]) -> String {
        words[self.random.usize(..words.len())].to_owned()
    }

    fn line(&mut self, depth: usize, line: &str) {
        self.text.extend(["    ".repeat(depth).as_str(), line, "\n"]);
        self.lines += 1;
    }

    fn function(&mut self) {
        let name = format!("{}{}", self.pick(&VERBS), self.functions.len());
        self.line(0, &format!("int {name}(int values[{SIZE}], int count, float weight) {{"));
        let end = self.lines + 8 + self.random.usize(..30);
        self.body(end, NESTING);
        let result = self.int(1);
        self.line(1, &format!("return {result};"));
        self.line(0, "}");
        self.line(0, "");
        self.functions.push(name);
    }

    /// The locals, and statements up to the line `end`.
    fn body(&mut self, end: usize, nesting: usize) {
        self.line(1, "int index = 0, sum = count; float mean = weight; bool done = false;");
        while self.lines < end {
            let room = (end - self.lines) / 4;
            self.statement(1, nesting.min(room), false);
        }
    }

    fn statement(&mut self, depth: usize, nesting: usize, in_loop: bool) {
        let line = match self.random.usize(..if nesting == 0 { 9 } else { 13 }) {
            0..=2 => format!("{} = {};", self.pick(&["sum", "total", "count"]), self.int(2)),
            3 => format!("{} = {};", self.element(), self.int(2)),
            4 => format!("mean = {};", self.float(2)),
            5 => format!("done = {};", self.bool(1)),
            6 if in_loop => format!("if ({}) {};", self.bool(0), self.pick(&["break", "continue"])),
            6 => format!("putInt({});", self.int(1)),
            7 => format!("putFloat({});", self.float(1)),
            8 => format!("sum = sum + {};", self.call()),
            kind => return self.compound(kind, depth, nesting - 1, in_loop),
        };
        self.line(depth, &line);
    }

    fn compound(&mut self, kind: usize, depth: usize, nesting: usize, in_loop: bool) {
        let head = match kind {
            9 => "for (index = 0; index < count; index = index + 1) {".to_owned(),
            10 => format!("while ({}) {{", self.bool(1)),
            _ => format!("if ({}) {{", self.bool(1)),
        };
        self.line(depth, &head);
        self.block(depth + 1, nesting, in_loop || kind <= 10);
        if kind == 12 {
            self.line(depth, "} else {");
            self.block(depth + 1, nesting, in_loop);
        }
        self.line(depth, "}");
    }

    fn block(&mut self, depth: usize, nesting: usize, in_loop: bool) {
        if self.random.usize(..4) == 0 {
            let value = self.int(1);
            self.line(depth, &format!("int step = {value};"));
            self.line(depth, "sum = sum + step;");
        }
        for _ in 0..=self.random.usize(..3) {
            self.statement(depth, nesting, in_loop);
        }
    }

    fn element(&mut self) -> String {
        let array = self.pick(&["values", "table"]);
        format!("{array}[{}]", self.pick(&["index", "index + 1", "0"]))
    }

    fn call(&mut self) -> String {
        if self.functions.is_empty() {
            return "getInt()".to_owned();
        }
        let callee = self.random.usize(..self.functions.len());
        let arguments = [self.pick(&["values", "table"]), self.int(0), self.float(0)];
        format!("{}({})", self.functions[callee], arguments.join(", "))
    }

    fn int(&mut self, height: usize) -> String {
        match self.random.usize(..if height == 0 { 5 } else { 10 }) {
            0 => (1 + self.random.usize(..99)).to_string(),
            1 => self.element(),
            2..=4 => self.pick(&["index", "sum", "count", "total"]),
            5 => format!("({} + {}) / 2", self.int(height - 1), self.int(0)),
            _ => {
                let operator = self.pick(&["+", "-", "*"]);
                format!("{} {operator} {}", self.int(height - 1), self.int(height - 1))
            }
        }
    }

    /// An expression that fits a float, which an int does too.
    fn float(&mut self, height: usize) -> String {
        match self.random.usize(..if height == 0 { 4 } else { 8 }) {
            0 => format!("{}.5", self.random.usize(..10)),
            1 => self.int(0),
            2 | 3 => self.pick(&["mean", "weight"]),
            _ => {
                let operator = self.pick(&["+", "-", "*", "/"]);
                format!("{} {operator} {}", self.float(height - 1), self.float(height - 1))
            }
        }
    }

    fn bool(&mut self, height: usize) -> String {
        match self.random.usize(..if height == 0 { 5 } else { 7 }) {
            0 => self.pick(&["done", "!done"]),
            1 => format!("mean {} {}", self.pick(&["<", ">="]), self.float(0)),
            2..=4 => {
                format!("{} {} {}", self.int(0), self.pick(&["<", "<=", "==", "!="]), self.int(0))
            }
            _ => format!("{} {} {}", self.bool(0), self.pick(&["&&", "||"]), self.bool(0)),
        }
    }
}
