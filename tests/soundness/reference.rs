//! TWhile as one would write it by hand: a parser, a checker and an interpreter for the spelling
//! that the printer uses. It shares no code with the engine, which is compared with it.

#[derive(Clone, Copy, Debug, PartialEq)]
enum Value {
    Int(i64),
    Bool(bool),
}

enum Expression {
    Literal(Value),
    Name(String),
    Not(Box<Expression>),
    Binary(String, Box<Expression>, Box<Expression>),
}

enum Statement {
    Skip,
    /// A variable and its first value, which also stands for its type.
    Declare(String, Value),
    Assign(String, Expression),
    If(Expression, Box<Statement>, Box<Statement>),
    While(Expression, Box<Statement>),
    Block(Vec<Statement>),
}

pub struct Program(Vec<Statement>);

/// Why a run did not finish.
#[derive(Debug, PartialEq)]
pub enum Stop {
    Overflow,
    OutOfTurns,
}

const INT: Value = Value::Int(0);
const BOOL: Value = Value::Bool(false);

/// The binary operators, the loosest first. `!` binds between the first two levels.
const LEVELS: [&[&str]; 4] = [&["&&"], &["=", "<="], &["+", "-"], &["*"]];

/// The words that are left, the next one last.
struct Parser(Vec<String>);

impl Parser {
    fn eat(&mut self, word: &str) -> bool {
        self.0.pop_if(|next| next == word).is_some()
    }

    fn word(&mut self) -> String {
        self.0.pop().expect("the program goes on")
    }

    fn expect(&mut self, word: &str) {
        assert_eq!(self.word(), word);
    }

    fn sequence(&mut self) -> Vec<Statement> {
        let mut statements = vec![self.statement()];
        while self.eat(";") {
            statements.push(self.statement());
        }
        statements
    }

    fn after(&mut self, word: &str) -> Box<Statement> {
        self.expect(word);
        Box::new(self.statement())
    }

    fn statement(&mut self) -> Statement {
        match self.word().as_str() {
            "skip" => Statement::Skip,
            "int" => Statement::Declare(self.word(), INT),
            "bool" => Statement::Declare(self.word(), BOOL),
            "if" => Statement::If(self.expression(0), self.after("then"), self.after("else")),
            "while" => Statement::While(self.expression(0), self.after("do")),
            "{" => (Statement::Block(self.sequence()), self.expect("}")).0,
            name => {
                self.expect(":=");
                Statement::Assign(name.to_owned(), self.expression(0))
            }
        }
    }

    fn expression(&mut self, level: usize) -> Expression {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.expression(level + 1);
        while let Some(operator) = self.0.pop_if(|next| operators.contains(&next.as_str())) {
            left = Expression::Binary(operator, left.into(), self.expression(level + 1).into());
        }
        left
    }

    fn operand(&mut self) -> Expression {
        let word = self.word();
        match (word.as_str(), word.parse(), word.parse()) {
            ("!", ..) => Expression::Not(self.expression(1).into()),
            ("(", ..) => (self.expression(0), self.expect(")")).0,
            (_, Ok(number), _) => Expression::Literal(Value::Int(number)),
            (_, _, Ok(truth)) => Expression::Literal(Value::Bool(truth)),
            _ => Expression::Name(word),
        }
    }
}

/// Variables in nested scopes, the innermost last.
#[derive(Default)]
struct Scopes {
    scopes: Vec<Vec<(String, Value)>>,
    turns: u32,
}

impl Scopes {
    fn find(&mut self, name: &str) -> Option<&mut Value> {
        self.scopes.iter_mut().flatten().rev().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    fn inside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Vec::new());
        (work(self), self.scopes.pop()).0
    }

    fn type_of(&mut self, expression: &Expression) -> Option<Value> {
        match expression {
            Expression::Literal(Value::Int(_)) => Some(INT),
            Expression::Literal(Value::Bool(_)) => Some(BOOL),
            Expression::Name(name) => self.find(name).copied(),
            Expression::Not(operand) => self.type_of(operand).filter(|&own| own == BOOL),
            Expression::Binary(operator, left, right) => {
                let (operand, result) = match operator.as_str() {
                    "&&" => (BOOL, BOOL),
                    "=" | "<=" => (INT, BOOL),
                    _ => (INT, INT),
                };
                (self.type_of(left)? == operand && self.type_of(right)? == operand)
                    .then_some(result)
            }
        }
    }

    fn check(&mut self, statement: &Statement) -> bool {
        match statement {
            Statement::Skip => true,
            Statement::Declare(name, kind) => {
                let scope = self.scopes.last_mut().unwrap();
                scope.push((name.clone(), *kind));
                scope.iter().filter(|(own, _)| own == name).count() == 1
            }
            Statement::Assign(name, value) => self
                .type_of(value)
                .is_some_and(|own| self.find(name).is_some_and(|declared| *declared == own)),
            Statement::If(condition, yes, no) => {
                self.type_of(condition) == Some(BOOL)
                    && [yes, no].iter().all(|branch| self.inside(|scopes| scopes.check(branch)))
            }
            Statement::While(condition, body) => {
                self.type_of(condition) == Some(BOOL) && self.inside(|scopes| scopes.check(body))
            }
            Statement::Block(body) => {
                self.inside(|scopes| body.iter().all(|inner| scopes.check(inner)))
            }
        }
    }

    fn evaluate(&mut self, expression: &Expression) -> Result<Value, Stop> {
        let (operator, left, right) = match expression {
            Expression::Literal(value) => return Ok(*value),
            Expression::Name(name) => return Ok(*self.find(name).unwrap()),
            Expression::Not(operand) => return Ok(Value::Bool(self.evaluate(operand)? == BOOL)),
            Expression::Binary(operator, left, right) => (operator, self.evaluate(left)?, right),
        };
        if operator == "&&" {
            return if left == BOOL { Ok(left) } else { self.evaluate(right) };
        }
        let (Value::Int(a), Value::Int(b)) = (left, self.evaluate(right)?) else { panic!("stuck") };
        let result = match operator.as_str() {
            "=" => return Ok(Value::Bool(a == b)),
            "<=" => return Ok(Value::Bool(a <= b)),
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            _ => a.checked_mul(b),
        };
        result.map(Value::Int).ok_or(Stop::Overflow)
    }

    fn run(&mut self, statement: &Statement) -> Result<(), Stop> {
        match statement {
            Statement::Skip => {}
            Statement::Declare(name, zero) => {
                self.scopes.last_mut().unwrap().push((name.clone(), *zero))
            }
            Statement::Assign(name, value) => *self.find(name).unwrap() = self.evaluate(value)?,
            Statement::If(condition, yes, no) => {
                let branch = if self.evaluate(condition)? == BOOL { no } else { yes };
                self.inside(|scopes| scopes.run(branch))?;
            }
            Statement::While(condition, body) => {
                while self.evaluate(condition)? != BOOL {
                    self.turns = self.turns.checked_sub(1).ok_or(Stop::OutOfTurns)?;
                    self.inside(|scopes| scopes.run(body))?;
                }
            }
            Statement::Block(body) => {
                self.inside(|scopes| body.iter().try_for_each(|inner| scopes.run(inner)))?
            }
        }
        Ok(())
    }
}

impl Program {
    pub fn parse(text: &str) -> Self {
        let spaced = "();!"
            .chars()
            .fold(text.to_owned(), |text, sign| text.replace(sign, &format!(" {sign} ")));
        let mut parser = Parser(spaced.split_whitespace().rev().map(str::to_owned).collect());
        let program = Self(parser.sequence());
        assert!(parser.0.is_empty(), "{text}");
        program
    }

    pub fn is_well_typed(&self) -> bool {
        Scopes::default().inside(|scopes| self.0.iter().all(|statement| scopes.check(statement)))
    }

    /// The top-level variables as `x = 10`, after so many turns of loops at most.
    pub fn run(&self, turns: u32) -> Result<Vec<String>, Stop> {
        let mut scopes = Scopes { scopes: vec![Vec::new()], turns };
        self.0.iter().try_for_each(|statement| scopes.run(statement))?;
        let line = |(name, value): &(String, Value)| match value {
            Value::Int(number) => format!("{name} = {number}"),
            Value::Bool(truth) => format!("{name} = {truth}"),
        };
        Ok(scopes.scopes[0].iter().map(line).collect())
    }

    pub fn census(&self) -> Census {
        let mut census = Census::default();
        census.count(self.0.iter(), &mut Vec::new(), 0);
        census
    }
}

/// What a program is made of. A block is not a statement of its own.
#[derive(Default)]
pub struct Census {
    pub statements: usize,
    pub assignments: usize,
    /// Declarations that hide an outer name.
    pub hiding: usize,
    /// The most scopes that are open inside the outermost.
    pub depth: usize,
}

impl Census {
    fn count<'s>(
        &mut self,
        scope: impl Iterator<Item = &'s Statement>,
        names: &mut Vec<&'s str>,
        depth: usize,
    ) {
        let outer = names.len();
        self.depth = self.depth.max(depth);
        for statement in scope {
            self.statements += usize::from(!matches!(statement, Statement::Block(_)));
            let mut enter = |census: &mut Self, inner: &'s Statement| {
                census.count([inner].into_iter(), names, depth + 1)
            };
            match statement {
                Statement::Skip => {}
                Statement::Assign(..) => self.assignments += 1,
                Statement::If(_, yes, no) => {
                    [yes, no].into_iter().for_each(|branch| enter(self, branch))
                }
                Statement::While(_, body) => enter(self, body),
                Statement::Block(body) => self.count(body.iter(), names, depth + 1),
                Statement::Declare(name, _) => {
                    self.hiding += usize::from(names.contains(&name.as_str()));
                    names.push(name);
                }
            }
        }
        names.truncate(outer);
    }
}
