//! All that the viewer is given of one report. `viewer/data.js` describes the fields.

use super::json::Object;
use super::steps::{self, Offsets};
use super::{cuts, messages};
use crate::render::proof::{Options, Proof};
use crate::render::typeset::layout::Layout;
use crate::render::{Error, fits_document};
use crate::{Language, Refusal, Report, Session, Source, Verdict};

/// A report as the JSON that the viewer in `src/render/typeset/html/viewer` draws. The two change
/// together, so other programs should read [`crate::json`]. Of the options, only those that choose
/// steps count.
pub fn viewer_data<'a>(
    session: &Session<'a>,
    report: &Report<'a>,
    source: &Source,
    options: &Options,
) -> Result<String, Error> {
    fits_document(report, source).map_err(Refusal::from)?;
    let (layout, mut json) = (Layout::default(), Vec::new());
    let proof = layout.prepare(session, report, source, options);
    let proof = proof.map_err(|nothing| Refusal::from(nothing.to_string()))?;
    of_report(session.language(), report, source, proof, layout).write(&mut json)?;
    Ok(String::from_utf8(json).expect("JSON is UTF-8"))
}

pub(super) fn of_report(
    language: &Language,
    report: &Report<'_>,
    source: &Source,
    proof: Option<Proof<'_, '_>>,
    layout: Layout,
) -> Object {
    let (mut data, offsets) = (Object::default(), Offsets::new(source.text()));
    let is_exercise = proof.as_ref().is_some_and(Proof::is_exercise);
    let verdict = match report.verdict {
        _ if is_exercise => "",
        Verdict::Accepted => "accepted",
        Verdict::Rejected => "rejected",
        Verdict::Unknown => "no answer",
    };
    let diagnostics = if is_exercise { &[] } else { &report.diagnostics[..] };
    data.field("name", source.name());
    data.field("verdict", verdict);
    data.field("source", source.text());
    data.list("messages", messages::all(diagnostics, source, &offsets, proof.as_ref()));
    match proof {
        Some(mut proof) => {
            let widths = steps::write(language, &mut proof, &offsets, layout.room(), &mut data);
            cuts::write(&mut proof, &widths, layout, &mut data);
        }
        None => {
            for name in ["steps", "rules", "contexts", "definitions", "cuts"] {
                data.field(name, [(); 0]);
            }
        }
    }
    data
}
