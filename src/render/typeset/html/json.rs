//! JSON that is written one field at a time, and cannot end its `<script>`.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

/// The fields of an object as text, which is far smaller than the values that they came from.
#[derive(Default)]
pub(super) struct Object(Vec<u8>);

struct ScriptSafeFormatter;

const CANNOT_FAIL: &str = "memory takes any bytes, and every key is a string";

impl Object {
    pub fn field(&mut self, name: &str, value: impl Serialize) {
        value.serialize(&mut self.start(name)).expect(CANNOT_FAIL);
    }

    pub fn list(&mut self, name: &str, items: impl Iterator<Item: Serialize>) {
        self.start(name).collect_seq(items).expect(CANNOT_FAIL);
    }

    fn start(&mut self, name: &str) -> serde_json::Serializer<&mut Vec<u8>, ScriptSafeFormatter> {
        let comma = if self.0.is_empty() { "" } else { "," };
        self.0.extend(format!("{comma}\"{name}\":").bytes());
        serde_json::Serializer::with_formatter(&mut self.0, ScriptSafeFormatter)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        [b"{", &self.0[..], b"}"].into_iter().try_for_each(|bytes| out.write_all(bytes))
    }
}

impl serde_json::ser::Formatter for ScriptSafeFormatter {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        for (index, part) in text.as_bytes().split(|&byte| byte == b'<').enumerate() {
            if index > 0 {
                out.write_all(b"\\u003c")?;
            }
            out.write_all(part)?;
        }
        Ok(())
    }
}
