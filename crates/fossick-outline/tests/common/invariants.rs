//! What holds for the outline of any text. The fuzz target uses this too.

use fossick_outline::{Language, Outline};

pub(crate) fn check(language: Language, text: &[u8], line: u64) {
    let outline = Outline::new(language, text);
    let all = outline.definitions();
    let lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
    for (index, it) in all.iter().enumerate() {
        assert!(1 <= it.start && it.start <= it.line && it.line <= it.end, "{it:?}");
        assert!(it.end <= lines.len() as u64, "{it:?}");
        assert!(index == 0 || all[index - 1].start <= it.start, "{it:?}");
        assert!(![&it.name, &it.qualified, &it.signature].iter().any(|it| it.contains('\n')));

        let first_word = it.name.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap();
        let holder = String::from_utf8_lossy(lines[it.line as usize - 1]).replace('\r', "");
        assert!(holder.contains(first_word), "{it:?}");

        assert_eq!(it.depth, it.parent.map_or(0, |parent| all[parent].depth + 1));
        if let Some(parent) = it.parent {
            assert!(parent < index && it.end <= all[parent].end, "{it:?}");
        }
    }
    let mut holder = None;
    loop {
        let holds = |&at: &usize| (all[at].start..=all[at].end).contains(&line);
        let mut inside: Vec<_> =
            (0..all.len()).filter(holds).filter(|&at| all[at].parent == holder).collect();
        // The names of one statement share its lines, which count as those of the last.
        while let [a, b, ..] = inside[..]
            && all[a].start < line
            && (all[a].start, all[a].end) == (all[b].start, all[b].end)
        {
            inside.remove(0);
        }
        let [only] = inside[..] else { break };
        holder = Some(only);
    }
    assert_eq!(outline.innermost(line), holder.map(|at| &all[at]));

    let last = lines.len() as u64;
    for wanted in [&[line][..], &[last.saturating_sub(line), line], &[last - 1]] {
        check_around(language, text, &outline, wanted);
    }
}

/// Checks that asking for some lines gives just those definitions of `whole` that hold them.
pub(crate) fn check_around(language: Language, text: &[u8], whole: &Outline, lines: &[u64]) {
    let all = whole.definitions();
    let holds =
        |&index: &usize| lines.iter().any(|it| (all[index].start..=all[index].end).contains(it));
    let holders: Vec<usize> = (0..all.len()).filter(holds).collect();
    let mut expected: Vec<_> = holders.iter().map(|&index| all[index].clone()).collect();
    for it in &mut expected {
        it.parent = it.parent.map(|parent| holders.binary_search(&parent).unwrap());
    }
    let around = Outline::around(language, text, lines.iter().copied());
    assert_eq!(around.definitions(), expected, "{language:?}, lines {lines:?}");
}
