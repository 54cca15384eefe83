//! The numbers of list items, in the forms that Word and PowerPoint name.

/// `format` is Word's name for a form, such as `lowerRoman`. An unknown one gives digits.
pub(super) fn numeral(number: u32, format: &str) -> String {
    let numeral = match (format, number) {
        ("none", _) => String::new(),
        ("decimalZero", _) => format!("{number:02}"),
        ("ordinal" | "ordinalText", _) => format!("{number}{}", ordinal_ending(number)),
        // After z come aa and bb. Word stops at thirty of a letter.
        ("lowerLetter" | "upperLetter", 1..=780) => {
            let letter = char::from(b'a' + ((number - 1) % 26) as u8);
            letter.to_string().repeat((number as usize - 1) / 26 + 1)
        }
        ("lowerRoman" | "upperRoman", 1..4000) => roman(number),
        ("russianLower", 1..=28) => nth("абвгдежзиклмнопрстуфхцчшщыэюя", number),
        ("russianUpper", 1..=28) => nth("АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ", number),
        ("decimalEnclosedCircle" | "decimalEnclosedCircleChinese", 1..=20) => {
            nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳", number)
        }
        (
            "chineseCounting"
            | "chineseCountingThousand"
            | "japaneseCounting"
            | "taiwaneseCounting"
            | "taiwaneseCountingThousand",
            1..100,
        ) => chinese(number),
        _ => number.to_string(),
    };
    if format.starts_with("upper") { numeral.to_uppercase() } else { numeral }
}

/// Counting from 1; empty for 0.
fn nth(signs: &str, number: u32) -> String {
    let index = (number as usize).checked_sub(1);
    index.and_then(|index| signs.chars().nth(index)).map(String::from).unwrap_or_default()
}

fn ordinal_ending(number: u32) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

fn roman(mut number: u32) -> String {
    const VALUES: [u32; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    const SIGNS: [&str; 13] =
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    let mut numeral = String::new();
    for (value, sign) in VALUES.into_iter().zip(SIGNS) {
        numeral += &sign.repeat((number / value) as usize);
        number %= value;
    }
    numeral
}

fn chinese(number: u32) -> String {
    let digit = |digit| nth("一二三四五六七八九", digit);
    match number / 10 {
        0 => digit(number),
        1 => format!("十{}", digit(number % 10)),
        tens => format!("{}十{}", digit(tens), digit(number % 10)),
    }
}
