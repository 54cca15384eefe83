//! Estimating how many tokens a text is, in one pass and with no vocabulary.
//!
//! Each character costs a fraction of a token, by what it is and what it follows. The costs are the
//! lowest at which no sample of code, prose in a hundred languages, data or random text came out
//! below its count in cl100k, o200k or Claude's published tokenizer. `just tokens` checks them.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use fixedbitset::FixedBitSet;

/// How many parts make one token. Costs are counted in parts, so that those of many short texts add
/// up without rounding.
pub(super) const PARTS_PER_TOKEN: usize = 32;

/// The cost, in parts of a token, of a character that nearly always joins the token before it.
const JOINED: u8 = 2;
/// The cost, in parts of a token, of a character of which two make a token.
const HALF: u8 = 17;
/// The cost, in parts of a token, of the first digit in a group of three. Tokenizers take at most
/// three digits at a time.
const DIGIT_GROUP: u8 = 41;
/// How many letters in a row are priced as one word. Each further letter costs at least half a
/// token, since so long a run is rarely one word.
const WORD_LETTERS: usize = 12;

/// For each of `a` to `z`, the letters that often follow it inside a token. Any other pair is a
/// sign of an id, of base64 or of another language.
#[rustfmt::skip]
const COMMON_PAIRS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy", "aceijloruy", "acefhiklmoprstuy", "abcdeijlorstu",
    "abcdefgilmnopqrstuvwxy", "aefgilnorstuy", "eghilnorstu", "adeiort", "abcdefgklmnoprstvxz",
    "aes", "beisw", "adefiklopstuy", "abeilmnopsu", "acdefgiklnopstuvy", "abcdefgijklmnoprstuvwxy",
    "aehiloprstuy", "u", "abcdefgiklmnoprstuvy", "abcefhiklmnopstuwy", "acefhilmoprstuwy",
    "abcdefgilmnprst", "aeio", "aehinors", "ceipt", "clmnopst", "e",
];

/// The characters of three bytes that are one token in every tokenizer. They make up most of
/// ordinary Chinese, Japanese and Korean text.
const SINGLE_TOKENS: &str = "\
    ‐–—―‘’“”„†•′€↑↓−─━═╗╝█░■●♪、。「」【】あいうえおかがきくけこさしす\
    せそただちっつてでとどなにのはばまみめもやよらりるれわをんアィイウェエオカキクグコサシジスセ\
    タッテデトドパフブプマムメュョラリルレロン・ー一万三上下不与专业东两个中串为主么义之也书了事\
    二于五些交产京人今从他付代以们件价任份企优会传但位体何余作你使例供保信修值停像元先入全公共关\
    其具内册再写出击分列则初利别到制前力功加务动動包化北区十华单南即历原去县参及反发取变口只可台\
    右号司合同名后向否含启告员周命和品哈商器四回因国图土在地场址型城基報場填增处备复外多大天失头\
    好如始子字存学安完定实客家容密对导将小少尔就局展山州工左已市布常平年并广序库应店度建开异式引\
    张当录形影径待後得微心必志态思性总息您情意感成我或户所手打找技投报拉持指按换据排接推提播支收\
    改放政效数整文料断新方族无日时明易星是時景更最月有服期未本机权束条来板构析果查标样核格案检模\
    次止正此步段每比民水求江没治法注活流海消清游源点然片版物特率环现理生用由电画界登的监目直相省\
    看真知码确示社票种科秒称移程空立站章端符第等签简算管箱类系素索约级线组经结给络统编网置老考者\
    而联能自至色节英藏行表装西要见规视角解言計计认议记论设证评试话询该详语误说请读调象责败账购费\
    资起超路身车转软载辑输达过运近还这进连述退送选通速造道邮部都配释里重量金钮链销错键长開間関门\
    闭问间队阳陆限院除集需非面音页项预频题额首验高黑가간값개게경고과구그기나내는니다당대도동되된\
    드들라래러력로료를름리만면문미번보복부분사산상색서성세소수스습시식아야어에여열오와요용우원위\
    으은을음의이인일입자작장재전정제주지째치크터트하한할해호화환";

#[derive(Clone, Copy)]
enum Class {
    Letter,
    Digit,
    Space,
    Control,
    Punctuation,
    NonAscii,
}

/// The cost of an ASCII character in parts of a token, indexed by the byte before it and then by
/// the character.
static PAIR_COSTS: [[u8; 128]; 256] = {
    let mut costs = [[0; 128]; 256];
    let mut index = 0;
    while index < 256 * 128 {
        let (previous, byte) = (index / 128, index % 128);
        costs[previous][byte] = pair_cost(previous as u8, byte as u8);
        index += 1;
    }
    costs
};

/// Estimates how many tokens `text` is, in parts of which [`PARTS_PER_TOKEN`] make one.
pub(super) fn estimate_parts(text: &str) -> usize {
    let (mut total, mut rest, mut previous) = (0, text, '\n');
    while let Some(c) = rest.chars().next() {
        let length;
        if c.is_ascii() {
            let cost;
            (cost, length) = ascii_cost(previous, rest.as_bytes());
            total += cost;
            previous = rest.as_bytes()[length - 1].into();
        } else {
            length = c.len_utf8();
            total += usize::from(non_ascii_cost(previous, c));
            previous = c;
        }
        rest = &rest[length..];
    }
    total
}

/// The cost, in parts of a token, of the run of ASCII at the start of `bytes`, and that run's
/// length. `previous` is the character before it.
fn ascii_cost(previous: char, bytes: &[u8]) -> (usize, usize) {
    let mut previous = u8::try_from(previous).unwrap_or(u8::MAX);
    let (mut total, mut before_previous) = (0, 0);
    // How many letters, and how many digits of a group, end with this byte.
    let (mut letters, mut digits) = (0, 0);
    for (index, &byte) in bytes.iter().enumerate() {
        if !byte.is_ascii() {
            return (total, index);
        }
        // A branch here would be mispredicted at every word.
        letters = select_unpredictable(byte.is_ascii_alphabetic(), letters + 1, 0);
        digits = select_unpredictable(byte.is_ascii_digit(), digits + 1, 0);
        let mut cost = PAIR_COSTS[usize::from(previous)][usize::from(byte)];
        if digits > 3 {
            (cost, digits) = (DIGIT_GROUP, 1);
        } else if byte == before_previous && byte == previous && letters > 0 {
            cost = HALF;
        } else if letters > WORD_LETTERS {
            cost = cost.max(HALF);
        }
        total += usize::from(cost);
        (before_previous, previous) = (previous, byte);
    }
    (total, bytes.len())
}

const fn class(byte: u8) -> Class {
    match byte {
        b'a'..=b'z' | b'A'..=b'Z' => Class::Letter,
        b'0'..=b'9' => Class::Digit,
        b' ' => Class::Space,
        ..b' ' => Class::Control,
        128.. => Class::NonAscii,
        _ => Class::Punctuation,
    }
}

const fn pair_cost(previous: u8, byte: u8) -> u8 {
    match (class(previous), class(byte)) {
        (Class::Letter, Class::Letter) => {
            let starts_word = previous.is_ascii_lowercase() && byte.is_ascii_uppercase();
            if starts_word {
                28
            } else if is_common_pair(previous, byte) {
                5
            } else {
                32
            }
        }
        (Class::Space | Class::Punctuation, Class::Letter) => 33,
        (_, Class::Letter) => 28,
        (Class::Digit, Class::Digit) | (Class::Space, Class::Space) => JOINED,
        // A space joins a word, but not a number.
        (Class::Space, Class::Digit) => DIGIT_GROUP + HALF,
        (_, Class::Digit) => DIGIT_GROUP,
        (_, Class::Space) => 16,
        (Class::Punctuation, Class::Punctuation) if previous != byte => 27,
        (Class::Punctuation, Class::Punctuation) => match byte {
            b'-' | b'=' | b'*' | b'#' | b'_' | b'.' | b'/' => JOINED,
            _ => HALF,
        },
        (_, Class::Control) if !matches!(byte, b'\n' | b'\t') => 32,
        _ => 24,
    }
}

const fn is_common_pair(first: u8, second: u8) -> bool {
    let followers = COMMON_PAIRS[(first.to_ascii_lowercase() - b'a') as usize].as_bytes();
    let mut index = 0;
    while index < followers.len() {
        if followers[index] == second.to_ascii_lowercase() {
            return true;
        }
        index += 1;
    }
    false
}

fn non_ascii_cost(previous: char, c: char) -> u8 {
    let is_vowel = |c| matches!(c, 'а' | 'е' | 'и' | 'о' | 'у' | 'ы' | 'э' | 'ю' | 'я' | 'ь');
    let cost = match c {
        'а'..='я' if !('а'..='я').contains(&previous) => return 56,
        // Tokens of Russian are mostly syllables.
        'а'..='я' if is_vowel(previous) != is_vowel(c) => JOINED,
        'а'..='я' => 49,
        _ if is_single_token(c) => 32,
        '\u{a0}'..='\u{17f}' => 53,              // Latin with accents
        '\u{3ac}'..='\u{3ce}' | 'А'..='Я' => 43, // Greek, and Cyrillic capitals
        '\u{5d0}'..='\u{5ea}' => 47,             // Hebrew
        '\u{621}'..='\u{64a}' => 42,             // Arabic
        '\u{900}'..='\u{97f}' | '\u{e00}'..='\u{e7f}' => 65, // Devanagari and Thai
        '\u{3000}'..='\u{30ff}' => 65,           // Kana
        // Han and Hangul that is rare, but stands in ordinary text.
        '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' if is_single_token(previous) => 80,
        '\u{1f300}'..='\u{1faff}' => 96, // Emoji
        // No token is less than a byte.
        _ => (c.len_utf8() * PARTS_PER_TOKEN) as u8,
    };
    if previous == ' ' { cost + 16 } else { cost }
}

fn is_single_token(c: char) -> bool {
    static BITS: LazyLock<FixedBitSet> =
        LazyLock::new(|| SINGLE_TOKENS.chars().map(|c| c as usize).collect());
    // The arrow follows every line number, and should not make the table be built.
    c == '→' || BITS.contains(c as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_is_at_least_the_real_count_and_under_twice_it() {
        // Each with the highest of its counts in the three tokenizers.
        let samples = [
            ("12→    let depth = chart.sounding(at).unwrap_or_default();\n", 20),
            (
                "The tide comes in over the flats twice a day, and the birds go out over the marsh.\n",
                21,
            ),
            ("4821,907315526,3f2b8c1e-77a0-4d19-b6e2-0c9d51aa84f3,612.0381\n", 45),
            ("{\"id\":\"x9Kq2LmZ\",\"depths\":[3.25,0.5,12],\"ok\":true}\n", 29),
            ("q83vEjRWeJCrze8SNFZ4kKvN7xI0VniQ/+7dzLuqmYh3ZlVEMyIRAA==\n", 42),
            ("潮水每天两次漫过滩涂，鸟群飞向沼泽。\n", 29),
            ("鉄詓賷鑣氅擣莂藀翀槅亃鐴\n", 33),
            ("Прилив дважды в день накрывает отмели.\n", 23),
            ("🦀🌊🐚🧭🚢🐙\n", 19),
        ];
        for (text, real) in samples {
            let estimate = estimate_parts(text).div_ceil(PARTS_PER_TOKEN);
            assert!((real..2 * real).contains(&estimate), "{estimate} for {real}: {text}");
        }
    }
}
