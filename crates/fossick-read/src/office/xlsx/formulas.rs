//! Formulas that no spreadsheet has calculated. A library that writes one stores no value, or 0.

use std::collections::{HashMap, VecDeque};

use super::address::Address;
use crate::Error;
use crate::office::element::Element;
use crate::office::memory::{Memory, TABLE_ENTRY_BYTES};

/// Each zero is looked up among the latest array formulas, so only this many are remembered.
const MAX_ARRAYS: usize = 256;

/// The formulas of one sheet that fill more cells than their own.
#[derive(Default)]
pub(super) struct Formulas {
    /// The cell that spells out each shared formula, by the formula's index.
    shared: HashMap<u32, Address>,
    arrays: VecDeque<(Address, Address)>,
}

impl Formulas {
    /// What to show for a cell without a true value. `None` if no formula fills it.
    pub(super) fn show(
        &mut self,
        cell: &Element,
        address: Address,
        memory: &Memory<'_>,
    ) -> Result<Option<String>, Error> {
        let Some(formula) = cell.child("f") else {
            let holds = |(first, last): &&(Address, Address)| {
                (first.row..=last.row).contains(&address.row)
                    && (first.column..=last.column).contains(&address.column)
            };
            return Ok(self
                .arrays
                .iter()
                .find(holds)
                .map(|(first, _)| format!("=[array formula in {first}]")));
        };
        if formula.text.is_empty() {
            return Ok(Some(
                match formula.number("si").and_then(|index| self.shared.get(&index)) {
                    Some(source) => format!("=[formula filled from {source}]"),
                    None => "=[formula]".to_owned(),
                },
            ));
        }
        if let Some(index) = formula.number("si") {
            memory.keep(TABLE_ENTRY_BYTES)?;
            self.shared.insert(index, address);
        } else if let Some(range) = formula.attribute("ref").and_then(Address::parse_range) {
            self.arrays.push_front(range);
            self.arrays.truncate(MAX_ARRAYS);
        }
        Ok(Some(format!("={}", formula.text.trim_start_matches('='))))
    }
}

/// The address of `HYPERLINK("address", …)`, if it is spelled out.
pub(super) fn link_of(cell: &Element) -> Option<&str> {
    let (address, rest) = cell.child("f")?.text.strip_prefix("HYPERLINK(\"")?.split_once('"')?;
    if rest.trim_start().starts_with([',', ')']) { Some(address) } else { None }
}
