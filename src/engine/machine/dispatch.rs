//! How a call gets into a judgment.
//!
//! Most judgments start by switching on one input, and half of all goals are leaves: an axiom or
//! one lookup. So the caller does that switch, and answers a leaf without making a frame.

use super::code::{Action, Address, Instruction};
use super::operand::Operand;
use crate::core::rules::RuleId;
use crate::core::term::Atom;

#[derive(Debug)]
pub(super) struct Dispatch {
    /// The judgment's first instruction.
    pub address: Address,
    /// The input that it switches on, if `routes` has any.
    pub input: usize,
    /// Where each head of that input leads.
    pub routes: Box<[Route]>,
}

#[derive(Debug)]
pub(super) struct Route {
    pub address: Address,
    pub leaf: Option<Box<Leaf>>,
}

/// A rule with no premise but at most a lookup.
#[derive(Debug)]
pub(super) struct Leaf {
    pub rule: RuleId,
    /// The input in which the subject is looked up. What is found is the first output.
    pub lookup: Option<usize>,
    /// The other outputs.
    pub outputs: Box<[LeafOutput]>,
}

#[derive(Debug, PartialEq)]
pub(super) enum LeafOutput {
    Atom(Atom),
    /// The input that the judgment switches on.
    Subject,
    Input(usize),
}

impl Dispatch {
    /// `inputs` is how many the judgment has. A recorded leaf needs its frame.
    pub fn new(
        instructions: &[Instruction],
        address: Address,
        inputs: usize,
        record: bool,
    ) -> Self {
        let Action::Switch(Operand::Register(input), table) =
            &instructions[address as usize].action
        else {
            return Self { address, input: 0, routes: Box::default() };
        };
        let leaf = |address| {
            Leaf::at(instructions, address, inputs, *input).filter(|_| !record).map(Box::new)
        };
        let routes = table.iter().map(|&address| Route { address, leaf: leaf(address) }).collect();
        Self { address, input: *input as usize, routes }
    }
}

impl Leaf {
    fn at(
        instructions: &[Instruction],
        address: Address,
        inputs: usize,
        subject: u32,
    ) -> Option<Self> {
        let (mut last, mut lookup) = (&instructions[address as usize], None);
        if let Action::Lookup(Operand::Register(context), Operand::Register(key)) = last.action
            && key == subject
        {
            (last, lookup) = (&instructions[last.next as usize], Some(context as usize));
        }
        let outputs = match (&last.action, lookup) {
            (Action::Return(outputs), None) => &outputs[..],
            (Action::Return(outputs), Some(_)) => match &outputs[..] {
                [Operand::Register(found), others @ ..] if *found as usize == inputs => others,
                _ => return None,
            },
            _ => return None,
        };
        let leaf_output = |output: &Operand| match *output {
            Operand::Atom(atom) => Some(LeafOutput::Atom(atom)),
            Operand::Register(input) if input == subject => Some(LeafOutput::Subject),
            Operand::Register(input) | Operand::Take(input) if (input as usize) < inputs => {
                Some(LeafOutput::Input(input as usize))
            }
            _ => None,
        };
        let outputs: Box<[LeafOutput]> = outputs.iter().map(leaf_output).collect::<Option<_>>()?;
        // The caller may move an input, which it can do only once.
        let repeats =
            outputs.iter().enumerate().any(|(index, output)| outputs[..index].contains(output));
        (!repeats).then_some(Self { rule: last.site.rule, lookup, outputs })
    }
}
