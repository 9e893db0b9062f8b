//! Values as spreadsheets, Python, R and people write them.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::error::{Fault, excerpt};
use super::json::Json;
use super::names::simplified;
use super::row::Field;

/// A text with its accents composed, its lines ending in `\n`, and no space around it.
pub fn prose(text: &str) -> String {
    let text = text.trim();
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        return prose(&text.replace("\r\n", "\n").replace('\r', "\n"));
    }
    // Combining marks start at U+0300, whose first byte is 0xCC.
    if text.bytes().fold(0, u8::max) < 0xcc || is_nfc(text) { text.to_owned() } else { text.nfc().collect() }
}

/// Without the marks that keep a spreadsheet from reading a number: `"1"`, `="1"` and `'1`.
pub fn unquoted(cell: &str) -> &str {
    let inner = cell.strip_prefix("=\"").or(cell.strip_prefix('"')).and_then(|rest| rest.strip_suffix('"'));
    inner
        .or(cell.strip_prefix('\'').map(|rest| rest.trim_end_matches('\'')).filter(|rest| is_digits(rest)))
        .unwrap_or(cell)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// An id digit for digit, or a fault if it has been through a floating-point number that lost some.
pub fn id(cell: &str, field: Field) -> Result<&str, Fault> {
    /// A double holds every whole number of this many digits.
    const EXACT_DIGITS: usize = 15;
    if is_digits(cell) {
        return Ok(cell);
    }
    let cell = unquoted(cell);
    if cell.starts_with(['{', '[']) && Json::parse(cell).is_some() {
        return Err(Fault::new(
            "bad_id",
            format!("`{}` is a string or a number, not {}", <&str>::from(field), excerpt(cell)),
        ));
    }
    if is_grouped(cell) {
        let detail = format!(
            "`{}`: {} has thousands separators, and may have lost digits: export the column as text",
            <&str>::from(field),
            excerpt(cell)
        );
        return Err(Fault::new("rounded_id", detail));
    }
    let (number, exponent) =
        cell.split_once(['e', 'E']).map_or((cell, None), |(number, exponent)| (number, Some(exponent)));
    match (number.split_once(['.', ',']), exponent) {
        (Some((whole, "0" | "00")), None) if is_digits(whole) && whole.len() <= EXACT_DIGITS => Ok(whole),
        (Some((whole, "0" | "00")), None) if is_digits(whole) => Err(rounded(cell, field)),
        (Some((whole, fraction)), Some(exponent))
            if is_digits(whole) && is_digits(fraction) && is_digits(exponent.trim_start_matches('+')) =>
        {
            Err(rounded(cell, field))
        }
        (None, Some(exponent)) if is_digits(number) && exponent.strip_prefix('+').is_some_and(is_digits) => {
            Err(rounded(cell, field))
        }
        _ => Ok(cell),
    }
}

/// Such as `1,499,114`. With points it takes more groups, as `1.200` may be a section's number.
fn is_grouped(cell: &str) -> bool {
    let is_separator = |c: char| c.is_whitespace() || ",.'’".contains(c);
    let mut groups = cell.split(is_separator);
    groups.next().is_some_and(|first| first.len() <= 3 && is_digits(first))
        && groups.all(|group| group.len() == 3 && is_digits(group))
        && cell.matches(is_separator).count() >= if cell.contains('.') { 4 } else { 1 }
}

pub fn rounded(cell: &str, field: Field) -> Fault {
    let (field, cell) = (<&str>::from(field), excerpt(cell));
    let detail = format!(
        "`{field}`: {cell} was rounded by a spreadsheet or a script, and its last digits are lost: export the \
         column as text, or leave it out with `?columns={field}:`"
    );
    Fault::new("rounded_id", detail)
}

/// `1200`, `1,200`, `1.200`, `1200.0`, `1.2e3` or `1.2K`. Anything else is an unknown count.
pub fn count(cell: &str) -> Option<u32> {
    if let Ok(count) = cell.parse() {
        return Some(count);
    }
    let cell: String = cell.nfkc().filter(|c| !c.is_whitespace() && *c != '\'').collect();
    let (number, unit) = match (cell.strip_suffix(['K', 'k']), cell.strip_suffix('M')) {
        (Some(number), _) => (number, 1e3),
        (_, Some(number)) => (number, 1e6),
        _ => (cell.strip_suffix(".0").or(cell.strip_suffix(",0")).unwrap_or(&cell), 1.0),
    };
    let grouped =
        unit == 1.0 && number.split([',', '.']).skip(1).all(|group| group.len() == 3 && is_digits(group));
    let number = if grouped { number.replace([',', '.'], "") } else { number.replace(',', ".") };
    let count = (number.parse::<f64>().ok()? * unit).round();
    (0.0..=f64::from(u32::MAX)).contains(&count).then_some(count as u32)
}

/// A language's tag or English name as it is written, and the tag for its Turkish name.
pub fn language(cell: &str) -> String {
    if cell.len() == 2 {
        return cell.to_owned();
    }
    match simplified(cell).as_str() {
        "turkce" => "tr".into(),
        "ingilizce" => "en".into(),
        _ => cell.trim_end_matches('.').nfkc().collect(),
    }
}

pub fn is_true(cell: &str) -> bool {
    ["true", "1", "yes", "t"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// The addresses in a cell.
pub fn links(cell: &str) -> Vec<String> {
    structured(cell, &["unwound_url", "expanded_url", "expandedUrl", "url", "href"]).unwrap_or_else(|| {
        // A comma may be a part of an address, so it separates only before the next one.
        let spaced = [",http", ";http", "|http"].iter().fold(Cow::from(cell), |cell, joint| {
            if cell.contains(joint) { cell.replace(joint, " http").into() } else { cell }
        });
        let links = spaced.split_whitespace().map(|link| link.trim_end_matches([',', ';', '|']));
        links.filter(|link| !link.is_empty()).map(str::to_owned).collect()
    })
}

/// The words or phrases in a cell.
pub fn phrases(cell: &str) -> Vec<String> {
    let phrases = structured(cell, &[])
        .unwrap_or_else(|| cell.split([',', ';', '|', '\n']).map(str::to_owned).collect());
    phrases.iter().map(|phrase| phrase.trim().to_owned()).filter(|phrase| !phrase.is_empty()).collect()
}

/// The handles or hashtags in a cell, without their signs.
pub fn names(cell: &str) -> Vec<String> {
    let names = structured(
        cell,
        &["screen_name", "username", "userName", "handle", "acct", "tag", "text", "url", "name"],
    )
    .unwrap_or_else(|| {
        cell.split(|c: char| c.is_whitespace() || ",;|".contains(c)).map(str::to_owned).collect()
    });
    names.iter().map(|name| bare_name(name)).filter(|name| !name.is_empty()).collect()
}

/// The handle in a cell that holds it, an account's address or a whole account.
pub fn handle(cell: &str) -> Option<String> {
    let name = if cell.starts_with(['{', '[']) { names(cell).into_iter().next() } else { None };
    name.or_else(|| (!cell.starts_with('{')).then(|| bare_name(cell))).filter(|name| !name.is_empty())
}

fn bare_name(name: &str) -> String {
    let profile = ["https://twitter.com/", "https://x.com/"].iter().find_map(|site| name.strip_prefix(site));
    prose(profile.unwrap_or(name).trim().trim_start_matches(['@', '#']))
}

/// The strings of a list in JSON or in Python's notation. Of an object, the first of `keys` is read.
fn structured(cell: &str, keys: &[&str]) -> Option<Vec<String>> {
    if !cell.starts_with(['[', '{']) {
        return None;
    }
    if let Some(json) = Json::parse(cell) {
        let read = |item: Json| {
            item.string().or_else(|| {
                let object = item.object();
                keys.iter().find_map(|key| object.get(key).string())
            })
        };
        return Some(json.items().chain(json.is_object().then_some(json)).filter_map(read).collect());
    }
    let after = |opening: String| -> Vec<String> {
        cell.split(&opening).skip(1).filter_map(|rest| Some(rest.split_once('\'')?.0.to_owned())).collect()
    };
    let keyed = keys
        .iter()
        .flat_map(|key| [format!("'{key}': '"), format!(" {key}='"), format!("({key}='")])
        .map(after)
        .find(|found| !found.is_empty());
    Some(keyed.unwrap_or_else(|| {
        let items = cell.trim_matches(['[', ']', '{', '}']).split(", ");
        items.map(|item| item.trim_matches(['\'', '"']).to_owned()).filter(|item| !item.is_empty()).collect()
    }))
}
