//! What a sheet says of its cells outside its rows: hidden columns, merges and links. The last two
//! are stored after the rows, so they take a quick pass of their own.

use std::collections::BTreeMap;

use super::address::{Address, column_name};
use crate::markup::placeholder;
use crate::office::element::Element;
use crate::office::package::Package;
use crate::office::relations::Relations;
use crate::{Error, ErrorKind};

/// What one entry takes besides its text.
const ENTRY_BYTES: usize = 96;
/// Over half a million merges and links.
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Layout {
    /// Each as `B` or `D:F`.
    pub(super) hidden_columns: Vec<String>,
    /// The last cell of each merged range, by its first.
    pub(super) merges: BTreeMap<Address, Address>,
    /// The last cell and the address of each linked range, by its first cell.
    pub(super) links: BTreeMap<Address, (Address, String)>,
    /// A line for each embedded object.
    pub(super) objects: String,
}

impl Layout {
    pub(super) fn read(
        package: &mut Package<'_>,
        part: &str,
        relations: &Relations,
    ) -> Result<Self, Error> {
        let (mut this, mut total_bytes, memory) = (Self::default(), 0, package.memory);
        let mut xml = package.stream(part)?;
        let is_wanted = |parent: &str, name: &str| {
            matches!(name, "mergeCell" | "hyperlink" | "oleObject")
                || matches!((parent, name), ("cols", "col") | ("sheetData", "row"))
        };
        while let Some(element) = xml.next_child(is_wanted)? {
            if &*element.name == "row" {
                xml.skip_to_end_of_parent()?;
                continue;
            }
            let bytes = ENTRY_BYTES + this.add(&element, relations);
            total_bytes += bytes;
            if total_bytes > MAX_BYTES {
                return Err(ErrorKind::TooLarge.because(format_args!(
                    "the merges and links of {part} are over the limit of {} MiB",
                    MAX_BYTES >> 20
                )));
            }
            memory.keep(bytes)?;
        }
        Ok(this)
    }

    /// Gives the length of the text that it keeps.
    fn add(&mut self, element: &Element, relations: &Relations) -> usize {
        match (&*element.name, element.attribute("ref").and_then(Address::parse_range)) {
            ("col", _) if element.flag("hidden") => {
                let [first, last] =
                    ["min", "max"].map(|it| column_name(element.number(it).unwrap_or(1)));
                self.hidden_columns.push(if first == last {
                    first
                } else {
                    format!("{first}:{last}")
                });
            }
            ("mergeCell", Some((first, last))) if first != last => {
                self.merges.insert(first, last);
            }
            ("hyperlink", Some((first, last))) => {
                let address = relations.link_with_place(element, element.attribute("location"));
                let length = address.len();
                self.links.insert(first, (last, address));
                return length;
            }
            ("oleObject", _) => {
                let line = placeholder("embedded object", element.attribute("progId")) + "\n";
                self.objects += &line;
                return line.len();
            }
            _ => {}
        }
        0
    }
}
