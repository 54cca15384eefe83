//! Adds what the walk finds to the outline.

use super::end::Body;
use super::{Head, Walker, signature, start, unquoted};
use crate::Kind;
use crate::list::{self, Found};

impl Walker<'_> {
    /// Adds a definition for each name of `head`, and gives the index of the last.
    pub(super) fn record(
        &mut self,
        head: &Head,
        first: usize,
        end: u32,
        parent: Option<usize>,
    ) -> Option<usize> {
        let part = self.part;
        let Body { open, last } = head.body;
        let first = start::after_attributes(part, first).min(head.at);
        let is_one_line = part.at(first).line == part.at(last).last_line();
        // A value that fits on the line says more than the name alone.
        let signature = if head.kind.is_variable() && is_one_line {
            &part.text[part.spans(first, last - usize::from(part.tag(last) == b';'))]
        } else {
            signature::write(part, first..open, self.signature);
            &self.signature[..]
        };
        let earlier = head.earlier_names.iter().map(|&at| (at, unquoted(part, at)));
        let mut index = None;
        for (at, name) in earlier.chain([(head.at, head.name.clone())]) {
            let found = Found {
                kind: head.kind,
                name: &part.text[name],
                owner: &part.text[head.owner.clone()],
                signature,
                start: self.floor,
                line: part.at(at).line,
                end,
                parent,
                is_listed: !head.kind.is_variable() || head.is_exported || !is_one_line,
                is_callback: head.is_callback,
            };
            index = list::push(self.outline, &found);
        }
        index
    }

    /// Records the `#define`s above this line.
    pub(super) fn record_defines(&mut self, line: u32, parent: Option<usize>) {
        let part = self.part;
        while let [define, later @ ..] = self.defines
            && define.line < line
        {
            self.defines = later;
            let start = start::with_comments(part, define.line, 0, define.line_above);
            let (start, end) = (start.max(self.floor), define.last_line);
            self.floor = end;
            if self.wanted.any_within(start.into(), end.into()) {
                let value = &part.text[define.name_end as usize..define.end as usize];
                let found = Found {
                    kind: Kind::Macro,
                    name: &part.text[define.name as usize..define.name_end as usize],
                    owner: b"",
                    signature: signature::of_define(part, define),
                    start,
                    line: define.line,
                    end,
                    parent,
                    is_listed: !value.trim_ascii().is_empty(),
                    is_callback: false,
                };
                list::push(self.outline, &found);
            }
        }
    }
}
