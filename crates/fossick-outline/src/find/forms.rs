//! Chooses the forms of definition to try at a token, by its language and its scope.

use super::{
    Head, Place, Scope, Walker, c_types, commands, data, indented, keyword, script, script_values,
    sql, test_blocks, type_first, typed_variables, variables,
};
use crate::Kind;
use crate::syntax::{Blocks, Form, Role};
use crate::token::{LexedPart, TEXT, UNMATCHED, WORD};

impl Walker<'_> {
    /// Whether a keyword such as `const` can start a definition here.
    pub(super) fn has_variables(&self, scope: Scope) -> bool {
        scope == Scope::Top
            || (scope == Scope::Members && !self.script)
            || self.part.syntax.has(Form::TypeValues)
    }

    /// Rules out most words at little cost.
    pub(super) fn may_start_head(&self, at: usize, scope: Scope) -> bool {
        let part = self.part;
        part.role(at) != Role::Name
            || matches!(scope, Scope::Top | Scope::TypeGroup | Scope::Enumerators | Scope::Returned)
            || (scope == Scope::Members && !self.script)
            || matches!(part.tag(at + 1), b'(' | b'<' | b'{' | b':' | b'=' | b'?' | b'!')
    }

    pub(super) fn head(&self, at: usize, place: &Place) -> Option<Head> {
        let part = self.part;
        let by_keyword = match part.role(at) {
            _ if place.scope == Scope::Enumerators => {
                return typed_variables::enumerator(part, at, place);
            }
            Role::Name if place.scope == Scope::TypeGroup => keyword::grouped_type(part, at),
            Role::Name if part.syntax.has(Form::Commands) => commands::function(part, at),
            Role::Statement => sql::statement(part, at),
            Role::Callback => test_blocks::titled_block(part, at),
            Role::Define => variables::defined_by_call(part, at),
            Role::Test => test_blocks::test(part, at),
            Role::Typedef => c_types::typedef(part, at),
            Role::Defines(kind) => match part.syntax.blocks {
                Blocks::Indentation | Blocks::End => indented::definition(part, at, kind),
                _ if part.syntax.has(Form::Commands) => commands::after_keyword(part, at),
                _ => keyword::definition(part, at, kind),
            },
            Role::Alias => keyword::alias(part, at),
            Role::Constructor => keyword::constructor(part, at, place),
            _ => None,
        };
        let function = if by_keyword.is_some() {
            by_keyword
        } else if self.script {
            script::function(part, at, place)
        } else if self.type_first {
            type_first::function(part, at, place)
        } else if part.syntax.has(Form::Fields) {
            indented::assigned_function(part, at)
        } else {
            None
        };
        match place.scope {
            _ if function.is_some() => function,
            Scope::Top => self.top_level_head(at, place),
            Scope::Block if self.script => script_values::route(part, at, place),
            Scope::Returned => data::returned_key(part, at, place),
            Scope::Object => script_values::exported_key(part, at, place),
            Scope::Members => self.member_head(at, place),
            _ => None,
        }
    }

    /// A property or a constant of a type.
    fn member_head(&self, at: usize, place: &Place) -> Option<Head> {
        let part = self.part;
        let variable = if self.type_first {
            if let Some(property) = typed_variables::property(part, at, place) {
                return Some(property);
            }
            typed_variables::variable(part, at, place)
        } else if part.syntax.has(Form::Assignments) {
            variables::assignment(part, at)
        } else {
            None
        };
        variables::member_constant(part, variable?)
    }

    /// A definition of a form that counts only in a file or a module.
    fn top_level_head(&self, at: usize, place: &Place) -> Option<Head> {
        let part = self.part;
        if self.script {
            script_values::top_level(part, at, place)
        } else if part.syntax.has(Form::Prototypes) {
            type_first::macro_body(part, at, place)
                .or_else(|| typed_variables::variable(part, at, place))
        } else if part.syntax.has(Form::Constructors) {
            typed_variables::property(part, at, place)
                .or_else(|| typed_variables::variable(part, at, place))
        } else if part.syntax.has(Form::Assignments) {
            variables::assignment(part, at)
        } else if part.syntax.has(Form::OptionalEnd) {
            variables::attribute(part, at)
        } else if part.syntax.has(Form::BuildBlocks) {
            data::build_block(part, at)
        } else if part.syntax.has(Form::Labels) {
            data::block(part, at, place)
        } else if part.syntax.has(Form::Commands) {
            commands::variable(part, at)
        } else {
            None
        }
    }

    /// The scope inside a bracket that is no definition's body, unless it is to be passed over.
    pub(super) fn scope_inside(&self, at: usize, place: &Place) -> Option<Scope> {
        let part = self.part;
        let before = part.at(at - 1);
        if part.syntax.has(Form::Macros) {
            if follows_macro(part, at) {
                let holds_items =
                    before.tag == b'!' && matches!(place.scope, Scope::Top | Scope::Members);
                return holds_items.then_some(place.scope);
            }
            // As in `extern "C" {`, and in the branches of `cfg_if!`.
            if part.tag(at) == b'{' && place.scope == Scope::Top {
                return Some(Scope::Top);
            }
        }
        Some(match part.tag(at) {
            b'(' | b'[' | b'{'
                if part.syntax.has(Form::Assignments) && data::is_returned(part, at, place) =>
            {
                Scope::Returned
            }
            b'{' if part.syntax.has(Form::Labels) && part.bytes(at - 1) == b"locals" => Scope::Top,
            b'{' if before.role == Role::BeforeType && part.syntax.has(Form::TypeValues) => {
                Scope::Members
            }
            b'{' if self.script && script_values::is_module_body(part, at, place) => Scope::Top,
            b'{' if self.script => script::scope_inside(part, at, place),
            // As in `extern "C" {`, and in a namespace or a struct with no name.
            b'{' if self.type_first && before.tag == TEXT => place.scope,
            b'{' if before.role == Role::Defines(Kind::Module) => Scope::Top,
            b'{' if before.role == Role::Defines(Kind::Enum)
                && part.syntax.has(Form::Prototypes)
                && place.scope != Scope::Block =>
            {
                Scope::Enumerators
            }
            b'{' if self.type_first && type_first::follows_new(part, at) => Scope::Members,
            b'{' if matches!(before.role, Role::Defines(_)) => Scope::Members,
            b'{' | UNMATCHED => Scope::Block,
            b'(' if before.role == Role::Defines(Kind::Type) && before.first => Scope::TypeGroup,
            _ => Scope::List,
        })
    }
}

/// Whether this bracket follows `name!` or `macro_rules! name`.
fn follows_macro(part: &LexedPart, at: usize) -> bool {
    let mark = at - 1 - usize::from(part.tag(at - 1) == WORD);
    part.tag(mark) == b'!' && part.tag(mark - 1) == WORD && part.is_joined(mark)
}
