//! Seeded, well-typed TWhile programs, written for twhile and for each peer.

use std::fmt::Write;

/// What a program mostly consists of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Ordinary nesting over 50 variables.
    Mixed,
    /// Half the statements are declarations.
    Decls,
    /// Blocks 200 deep.
    Nested,
    /// 100 operators in each expression.
    Exprs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    TWhile,
    C,
    Prolog,
    Redex,
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Bool,
}

enum Expression {
    Variable(String),
    Numeral(usize),
    Truth(bool),
    Not(Box<Expression>),
    Binary(&'static Operator, Box<[Expression; 2]>),
}

enum Statement {
    Declare(Type, String),
    Assign(String, Expression),
    Skip,
    If(Expression, Vec<Statement>, Vec<Statement>),
    While(Expression, Vec<Statement>),
    Block(Vec<Statement>),
}

struct Operator {
    symbol: &'static str,
    functor: &'static str,
    level: u8,
    operands: Type,
}

const fn operator(
    symbol: &'static str,
    functor: &'static str,
    level: u8,
    operands: Type,
) -> Operator {
    Operator { symbol, functor, level, operands }
}

const ADD: Operator = operator("+", "add", 3, Type::Int);
const LE: Operator = operator("<=", "le", 2, Type::Int);
static ARITHMETIC: [Operator; 4] =
    [ADD, ADD, operator("-", "sub", 3, Type::Int), operator("*", "mul", 4, Type::Int)];
static LOGIC: [Operator; 4] =
    [LE, LE, operator("=", "eq", 2, Type::Int), operator("&&", "and", 1, Type::Bool)];

/// A program of an exact number of statements, nested ones included. Its loops need not end.
pub struct Program(Vec<Statement>);

struct Generator {
    random: fastrand::Rng,
    /// The variables in scope, by type.
    names: [Vec<String>; 2],
}

impl Program {
    pub fn new(shape: Shape, size: usize, seed: u64) -> Self {
        let mut generator =
            Generator { random: fastrand::Rng::with_seed(seed), names: Default::default() };
        let variables =
            if shape == Shape::Decls { size.div_ceil(2) } else { size.div_ceil(3).min(50) };
        let declare =
            |index| generator.declare(if index % 4 == 1 { Type::Bool } else { Type::Int }, false);
        let (mut statements, mut left): (Vec<_>, _) =
            ((0..variables).map(declare).collect(), size - variables);
        if shape == Shape::Mixed {
            statements.extend(generator.mixed(std::mem::take(&mut left), 0));
        }
        while shape == Shape::Nested && left >= 3 {
            let height = (left / 3).min(200);
            statements.push(generator.nested_blocks(height));
            left -= 3 * height;
        }
        statements.extend(
            (0..left).map(|_| generator.assign(if shape == Shape::Exprs { 100 } else { 1 })),
        );
        Self(statements)
    }

    pub fn text(&self, dialect: Dialect) -> String {
        let mut printer = Printer { dialect, text: String::new() };
        printer.statements(&self.0);
        match dialect {
            Dialect::C => format!(
                "typedef _Bool bool;\nenum {{ false, true }};\nvoid program(void) {{\n{}\n}}\n",
                printer.text
            ),
            Dialect::Prolog => printer.text + ".\n",
            Dialect::TWhile | Dialect::Redex => printer.text + "\n",
        }
    }
}

impl Generator {
    fn chance(&mut self, probability: f64) -> bool {
        self.random.f64() < probability
    }

    fn any_type(&mut self) -> Type {
        if self.names[Type::Bool as usize].is_empty() || self.chance(0.75) {
            Type::Int
        } else {
            Type::Bool
        }
    }

    fn variable(&mut self, kind: Type) -> Option<String> {
        self.random.choice(&self.names[kind as usize]).cloned()
    }

    fn declare(&mut self, kind: Type, hides: bool) -> Statement {
        let fresh = format!("{}{}", ["i", "b"][kind as usize], self.names[kind as usize].len());
        let name = self.variable(kind).filter(|_| hides).unwrap_or(fresh);
        self.names[kind as usize].push(name.clone());
        Statement::Declare(kind, name)
    }

    fn expression(&mut self, kind: Type, operators: usize) -> Expression {
        if operators == 0 {
            return match (self.variable(kind).filter(|_| self.chance(0.7)), kind) {
                (Some(name), _) => Expression::Variable(name),
                (None, Type::Int) => Expression::Numeral(self.random.usize(..100)),
                (None, Type::Bool) => Expression::Truth(self.random.bool()),
            };
        }
        if kind == Type::Bool && self.chance(0.2) {
            return Expression::Not(Box::new(self.expression(kind, operators - 1)));
        }
        let operator =
            &if kind == Type::Int { &ARITHMETIC } else { &LOGIC }[self.random.usize(..4)];
        let left = self.random.usize(..operators);
        Expression::Binary(
            operator,
            Box::new(
                [left, operators - 1 - left].map(|count| self.expression(operator.operands, count)),
            ),
        )
    }

    fn assign(&mut self, operators: usize) -> Statement {
        let kind = self.any_type();
        Statement::Assign(
            self.variable(kind).expect("one is declared"),
            self.expression(kind, operators),
        )
    }

    /// A nested sequence, which may start with a variable of its own.
    fn scope(&mut self, size: usize, depth: usize) -> Vec<Statement> {
        if size == 1 || !self.chance(0.3) {
            return self.mixed(size, depth);
        }
        let (kind, hides) = (self.any_type(), self.chance(0.3));
        let mut body = vec![self.declare(kind, hides)];
        body.extend(self.mixed(size - 1, depth));
        self.names[kind as usize].pop();
        body
    }

    fn mixed(&mut self, mut size: usize, depth: usize) -> Vec<Statement> {
        let mut statements = Vec::new();
        while size > 0 {
            let (roll, operators) = (self.random.usize(..100), self.random.usize(..4));
            let inner = if roll < 25 && size >= 3 && depth < 5 {
                self.random.usize(2..=(size - 1).min(16))
            } else {
                0
            };
            statements.push(match roll {
                97.. => Statement::Skip,
                _ if inner == 0 => self.assign(operators),
                ..14 => {
                    let (test, first) =
                        (self.expression(Type::Bool, operators), self.random.usize(1..inner));
                    Statement::If(
                        test,
                        self.scope(first, depth + 1),
                        self.scope(inner - first, depth + 1),
                    )
                }
                14..23 => Statement::While(
                    self.expression(Type::Bool, operators),
                    self.scope(inner, depth + 1),
                ),
                _ => Statement::Block(self.scope(inner, depth + 1)),
            });
            size -= 1 + inner;
        }
        statements
    }

    fn nested_blocks(&mut self, height: usize) -> Statement {
        let mut body = vec![self.declare(Type::Int, false), self.assign(1)];
        body.extend((height > 1).then(|| self.nested_blocks(height - 1)));
        self.names[Type::Int as usize].pop();
        Statement::Block(body)
    }
}

struct Printer {
    dialect: Dialect,
    text: String,
}

/// What fills a `$` of a template.
enum Part<'p> {
    Word(&'p str),
    /// With the loosest level that needs no brackets there.
    Expression(&'p Expression, u8),
    Statements(&'p [Statement]),
}

impl Printer {
    /// Fills this dialect's template. They are in the order of [`Dialect`].
    fn fill(&mut self, templates: [&str; 4], parts: &[Part<'_>]) {
        for (index, piece) in templates[self.dialect as usize].split('$').enumerate() {
            match index.checked_sub(1).map(|slot| &parts[slot]) {
                None => {}
                Some(Part::Word(word)) => self.text.push_str(word),
                Some(Part::Expression(expression, level)) => self.expression(expression, *level),
                Some(Part::Statements(statements)) => self.statements(statements),
            }
            self.text.push_str(piece);
        }
    }

    fn statements(&mut self, statements: &[Statement]) {
        self.fill(["", "", "[", "(seq "], &[]);
        for (index, statement) in statements.iter().enumerate() {
            if index > 0 {
                self.fill([";\n", "\n", ",\n", "\n(seq "], &[]);
            }
            self.statement(statement);
        }
        match self.dialect {
            Dialect::Redex => write!(self.text, "\nend{}", ")".repeat(statements.len()))
                .expect("a string takes it"),
            _ => self.fill(["", "", "]", ""], &[]),
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use Part::{Statements, Word};
        let whole = |expression| Part::Expression(expression, 0);
        match statement {
            Statement::Declare(kind, name) => {
                self.fill(
                    ["$ $", "$ $ = 0;", "decl($,$)", "(decl $ $)"],
                    &[Word(["int", "bool"][*kind as usize]), Word(name)],
                );
            }
            Statement::Assign(name, value) => self
                .fill(["$ := $", "$ = $;", "assign($,$)", "(:= $ $)"], &[Word(name), whole(value)]),
            Statement::Skip => self.fill(["skip", ";", "skip", "skip"], &[]),
            Statement::If(test, then, otherwise) => {
                let braced = "if ($) {\n$\n} else {\n$\n}";
                self.fill(
                    [braced, braced, "if($,$,$)", "(if $ $ $)"],
                    &[whole(test), Statements(then), Statements(otherwise)],
                );
            }
            Statement::While(test, body) => {
                let braced = "while ($) {\n$\n}";
                self.fill(
                    [braced, braced, "while($,$)", "(while $ $)"],
                    &[whole(test), Statements(body)],
                );
            }
            Statement::Block(body) => {
                self.fill(["{\n$\n}", "{\n$\n}", "block($)", "(block $)"], &[Statements(body)])
            }
        }
    }

    fn expression(&mut self, expression: &Expression, around: u8) {
        match expression {
            Expression::Variable(name) => self.fill(["$", "$", "var($)", "$"], &[Part::Word(name)]),
            Expression::Numeral(value) => {
                self.fill(["$", "$", "num($)", "$"], &[Part::Word(&value.to_string())])
            }
            Expression::Truth(value) => self.fill(["$"; 4], &[Part::Word(&value.to_string())]),
            Expression::Not(operand) => {
                self.fill(["!$", "!$", "not($)", "(! $)"], &[Part::Expression(operand, 5)])
            }
            Expression::Binary(Operator { symbol, functor, level, .. }, operands) => {
                let infix = |symbol| {
                    if *level < around {
                        format!("($ {symbol} $)")
                    } else {
                        format!("$ {symbol} $")
                    }
                };
                let template = match self.dialect {
                    Dialect::C if *symbol == "=" => infix("=="),
                    Dialect::TWhile | Dialect::C => infix(symbol),
                    Dialect::Prolog => format!("{functor}($,$)"),
                    Dialect::Redex => format!("({symbol} $ $)"),
                };
                self.fill(
                    [&template; 4],
                    &[
                        Part::Expression(&operands[0], *level),
                        Part::Expression(&operands[1], level + 1),
                    ],
                );
            }
        }
    }
}
