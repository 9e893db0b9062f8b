//! Queries: parameters in one order, without those that only say how the reader arrived.

use url::Url;

use super::path::respelt;

const TRACKING_PREFIXES: [&str; 11] =
    ["utm_", "at_", "ns_", "mc_", "pk_", "mtm_", "hsa_", "_hs", "__twitter", "guce_", "wt."];

const TRACKING: &[&str] = &[
    "fbclid",
    "gclid",
    "dclid",
    "gbraid",
    "wbraid",
    "msclkid",
    "yclid",
    "twclid",
    "ttclid",
    "igshid",
    "igsh",
    "_ga",
    "_gl",
    "mkt_tok",
    "cmpid",
    "cmp",
    "ocid",
    "ncid",
    "smid",
    "smtyp",
    "xtor",
    "ito",
    "mbid",
    "soc_src",
    "soc_trk",
    "sr_share",
    "ref_src",
    "ref_url",
    "guccounter",
    "taid",
    "feedtype",
    "feedname",
    "dlvrit",
    "__source",
    "fsrc",
    "ftcamp",
    "amp",
    "_amp",
    "amp_js_v",
    "amp_gsa",
    "usqp",
];

/// Trackers on most sites, but a few number their pages with them.
const TRACKING_UNLESS_NUMBERED: [&str; 6] = ["ref", "referrer", "source", "src", "via", "share"];

const TRACKING_ON: [(&str, &[&str]); 6] = [
    ("twitter.com", &["s", "t"]),
    ("youtube.com", &["si", "feature", "t"]),
    ("nytimes.com", &["_r", "partner", "emc"]),
    ("wsj.com", &["mod"]),
    ("marketwatch.com", &["mod", "siteid"]),
    ("cnn.com", &["hpt", "sr", "iid", "eref"]),
];

fn is_tracking(name: &str, value: &str, host: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.as_str();
    TRACKING.contains(&name)
        || TRACKING_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || (TRACKING_UNLESS_NUMBERED.contains(&name) && !value.contains(|c: char| c.is_ascii_digit()))
        || (matches!(name, "outputtype" | "output" | "format") && value == "amp")
        || TRACKING_ON.iter().any(|(site, names)| super::is_within(host, site) && names.contains(&name))
}

pub(super) fn append_canonical(url: &Url, host: &str, spelling: &mut String) {
    let Some(query) = url.query() else { return };
    let query = query.replace('+', "%20");
    let mut parameters: Vec<_> = query
        .split('&')
        // What is left of `&amp;` when the parameter before it was removed.
        .map(|pair| pair.trim_start_matches("amp;"))
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        .map(|(name, value)| (respelt(name, "&=#+"), respelt(value, "&#+")))
        .filter(|(name, value)| name.len() + value.len() > 0 && !is_tracking(name, value, host))
        .collect();
    // The sort is stable, as the order of a repeated parameter's values can matter.
    parameters.sort_by(|a, b| a.0.cmp(&b.0));
    for (position, (name, value)) in parameters.iter().enumerate() {
        spelling.push(if position == 0 { '?' } else { '&' });
        spelling.push_str(name);
        if !value.is_empty() {
            spelling.push('=');
            spelling.push_str(value);
        }
    }
}
