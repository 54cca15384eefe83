//! Reading an instruction's operands. As in a viewer, extra ones before them are ignored.

use hayro::hayro_syntax::content::Instruction;
use hayro::hayro_syntax::object::{Name, Object};

/// The last `N` numbers among the operands.
pub(super) fn numbers<const N: usize>(instruction: &Instruction<'_, '_>) -> Option<[f64; N]> {
    let (mut last, mut count) = ([0.0; N], 0);
    for operand in instruction.operands() {
        if let Object::Number(number) = operand {
            last[count % N] = number.as_f64();
            count += 1;
        }
    }
    if count > N {
        last.rotate_left(count % N);
    }
    if count >= N { Some(last) } else { None }
}

pub(super) fn last_name<'b, 'a>(instruction: &Instruction<'b, 'a>) -> Option<&'b Name<'a>> {
    let name = |operand: &'b Object<'a>| match operand {
        Object::Name(name) => Some(name),
        _ => None,
    };
    instruction.operands().filter_map(name).last()
}
