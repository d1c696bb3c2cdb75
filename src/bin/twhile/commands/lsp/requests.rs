//! Puts each request to a document, and its answer in the protocol's terms.

use std::collections::HashMap;
use std::rc::Rc;

use lsp_server::ErrorCode;
use lsp_types::request::{self, Request};
use lsp_types::{self as lsp, CompletionItemKind as Item, OneOf, SemanticTokenType as Type};
use serde_json::{Value, json};
use twhile::editor::{
    Completion, Document, Hover, Location, Position, Problem, Range, Token, TokenKind,
};
use twhile::text::Severity;

use super::files::Files;
use super::workspace::Workspace;

/// How each kind of word is coloured and completed. Its place here is its number in the legend.
const KINDS: [(TokenKind, Type, Item); 11] = [
    (TokenKind::Keyword, Type::KEYWORD, Item::KEYWORD),
    (TokenKind::Operator, Type::OPERATOR, Item::OPERATOR),
    (TokenKind::Name, Type::VARIABLE, Item::VARIABLE),
    (TokenKind::Number, Type::NUMBER, Item::VALUE),
    (TokenKind::String, Type::STRING, Item::VALUE),
    (TokenKind::Comment, Type::COMMENT, Item::TEXT),
    (TokenKind::Directive, Type::MACRO, Item::KEYWORD),
    (TokenKind::Metavariable, Type::PARAMETER, Item::TYPE_PARAMETER),
    (TokenKind::Sort, Type::TYPE, Item::CLASS),
    (TokenKind::Rule, Type::FUNCTION, Item::FUNCTION),
    (TokenKind::Label, Type::ENUM_MEMBER, Item::ENUM_MEMBER),
];

/// The characters after which a sign may be half spelt.
const TRIGGERS: &str = "\\-=>[]^";

pub fn capabilities() -> lsp::ServerCapabilities {
    let legend = lsp::SemanticTokensLegend {
        token_types: KINDS.map(|(_, own, _)| own).into(),
        token_modifiers: Vec::new(),
    };
    let full = Some(lsp::SemanticTokensFullOptions::Bool(true));
    let trigger_characters = Some(TRIGGERS.chars().map(String::from).collect());
    let rename = lsp::RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    lsp::ServerCapabilities {
        text_document_sync: Some(lsp::TextDocumentSyncKind::FULL.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        completion_provider: Some(lsp::CompletionOptions {
            trigger_characters,
            ..Default::default()
        }),
        semantic_tokens_provider: Some(
            lsp::SemanticTokensOptions { legend, full, ..Default::default() }.into(),
        ),
        ..Default::default()
    }
}

/// The diagnostics of a file, if it is open.
pub fn diagnostics(workspace: &mut Workspace, name: &str) -> Option<lsp::PublishDiagnosticsParams> {
    let problems = workspace.document(name)?.diagnostics();
    let (files, open) = (&workspace.files, workspace.files.open.get(name)?);
    let diagnostics = problems.into_iter().map(|problem| diagnostic(files, problem)).collect();
    Some(lsp::PublishDiagnosticsParams::new(open.uri.clone(), diagnostics, Some(open.version)))
}

/// The answer to a request about the file `name`. For one that is not open, that is `null`.
pub fn answer(
    workspace: &mut Workspace,
    name: &str,
    method: &str,
    params: Value,
) -> Result<Value, (ErrorCode, String)> {
    let invalid = |error: serde_json::Error| (ErrorCode::InvalidParams, error.to_string());
    let at = || serde_json::from_value::<Position>(params["position"].clone()).map_err(invalid);
    let source = twhile::Source::new(name, "");
    let document =
        workspace.document(name).unwrap_or_else(|| Rc::new(Document::unread(source, None)));
    Ok(match method {
        request::HoverRequest::METHOD => json!(document.hover(at()?).map(hover)),
        request::GotoDefinition::METHOD => {
            json!(document.definition(at()?).and_then(|own| location(&workspace.files, own)))
        }
        request::References::METHOD => {
            let related = workspace.related(&document);
            let mut found =
                document.references(at()?, &Vec::from_iter(related.iter().map(Rc::as_ref)));
            if params["context"]["includeDeclaration"] == false {
                let declaration = document.definition(at()?);
                found.retain(|own| Some(own) != declaration.as_ref());
            }
            json!(Vec::from_iter(
                found.into_iter().filter_map(|own| location(&workspace.files, own))
            ))
        }
        request::DocumentHighlightRequest::METHOD => {
            let own = document.references(at()?, &[]).into_iter().filter(|own| own.file == name);
            json!(Vec::from_iter(
                own.map(|own| lsp::DocumentHighlight { range: range(own.range), kind: None })
            ))
        }
        request::PrepareRenameRequest::METHOD => json!(document.renamed(at()?).map(range)),
        request::Rename::METHOD => {
            let new: String = serde_json::from_value(params["newName"].clone()).map_err(invalid)?;
            let related = workspace.related(&document);
            let edits =
                document.rename(at()?, &new, &Vec::from_iter(related.iter().map(Rc::as_ref)));
            let mut changes: HashMap<lsp::Url, Vec<lsp::TextEdit>> = HashMap::new();
            for edit in edits.map_err(|reason| (ErrorCode::RequestFailed, reason))? {
                if let Some(lsp::Location { uri, range }) =
                    location(&workspace.files, edit.location)
                {
                    changes.entry(uri).or_default().push(lsp::TextEdit::new(range, edit.text));
                }
            }
            json!(lsp::WorkspaceEdit::new(changes))
        }
        request::Completion::METHOD => {
            // Most uses of a trigger spell no sign, and should bring up nothing.
            let is_asked = params["context"]["triggerCharacter"].is_null();
            let mut found = document.completions(at()?);
            found.retain(|own| is_asked || own.range.start < own.range.end);
            let items = found.into_iter().enumerate().map(completion).collect();
            json!(lsp::CompletionList { is_incomplete: true, items })
        }
        request::SemanticTokensFullRequest::METHOD => json!(tokens(&document.tokens())),
        _ => return Err((ErrorCode::MethodNotFound, format!("twhile does not answer `{method}`"))),
    })
}

fn range(Range { start, end }: Range) -> lsp::Range {
    let [start, end] = [start, end].map(|own| lsp::Position::new(own.line, own.character));
    lsp::Range { start, end }
}

fn location(files: &Files, location: Location) -> Option<lsp::Location> {
    Some(lsp::Location::new(files.uri(&location.file)?, range(location.range)))
}

fn diagnostic(files: &Files, problem: Problem) -> lsp::Diagnostic {
    let related = problem.related.into_iter().filter_map(|own| {
        Some(lsp::DiagnosticRelatedInformation {
            location: location(files, own.location)?,
            message: own.message,
        })
    });
    let severity = match problem.severity {
        Severity::Error => lsp::DiagnosticSeverity::ERROR,
        Severity::Warning | Severity::Limit => lsp::DiagnosticSeverity::WARNING,
    };
    lsp::Diagnostic {
        range: range(problem.range),
        severity: Some(severity),
        code: Some(lsp::NumberOrString::String(problem.code)),
        source: Some("twhile".to_owned()),
        message: problem.message,
        related_information: Some(Vec::from_iter(related)).filter(|all| !all.is_empty()),
        ..Default::default()
    }
}

fn hover(hover: Hover) -> lsp::Hover {
    let blocks = [hover.summary].into_iter().chain(hover.detail).map(|text| {
        // The fence is longer than any in the text, which so stays text.
        let longest = text.split(|own| own != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        format!("{fence}text\n{text}\n{fence}")
    });
    let value = Vec::from_iter(blocks).join("\n\n---\n\n");
    let contents =
        lsp::HoverContents::Markup(lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value });
    lsp::Hover { contents, range: Some(range(hover.range)) }
}

fn number(kind: TokenKind) -> usize {
    KINDS.iter().position(|(own, ..)| *own == kind).expect("every kind is listed")
}

fn completion((index, own): (usize, Completion)) -> lsp::CompletionItem {
    lsp::CompletionItem {
        label: own.text.clone(),
        kind: Some(KINDS[number(own.kind)].2),
        detail: Some(own.detail).filter(|detail| !detail.is_empty()),
        filter_text: Some(own.spelling),
        sort_text: Some(format!("{index:06}")),
        text_edit: Some(lsp::TextEdit::new(range(own.range), own.text).into()),
        ..Default::default()
    }
}

/// Each token is placed from the start of the one before it.
fn tokens(tokens: &[Token]) -> lsp::SemanticTokens {
    let mut previous = Position::default();
    let data = tokens.iter().map(|&Token { range: Range { start, end }, kind }| {
        let before = std::mem::replace(&mut previous, start);
        lsp::SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character
                - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type: number(kind) as u32,
            token_modifiers_bitset: 0,
        }
    });
    lsp::SemanticTokens { result_id: None, data: data.collect() }
}
