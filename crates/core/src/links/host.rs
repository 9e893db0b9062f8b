//! Hosts: which are one site.

/// Labels that name an edition of a site for some device, not another site.
const DEVICE_LABELS: [&str; 8] = ["www", "www1", "www2", "www3", "m", "mobile", "mobil", "amp"];

pub(super) fn canonical(host: &str) -> String {
    let host = host.trim_end_matches('.');
    if host == "x.com" || host.ends_with(".x.com") {
        return canonical(&format!("{}twitter.com", &host[..host.len() - "x.com".len()]));
    }
    if !host.split('.').any(|label| DEVICE_LABELS.contains(&label)) {
        return host.to_owned();
    }
    // Only labels below the registered name go: amp.com.au and m.blogspot.com are sites of their own.
    let registered = psl::domain_str(host).unwrap_or(host);
    let below = &host[..host.len() - registered.len()];
    below
        .split_inclusive('.')
        .filter(|label| !DEVICE_LABELS.contains(&label.trim_end_matches('.')))
        .chain([registered])
        .collect()
}

/// The standard for addresses allows more, such as `.` alone or `a&b`, than any site can be called.
pub(super) fn is_valid(host: &str) -> bool {
    !host.is_empty() && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.[:]".contains(&byte))
}

/// The host of a canonical address.
pub fn domain_of(canonical: &str) -> &str {
    let rest = canonical.split_once("://").map_or(canonical, |(_, rest)| rest);
    rest.split(['/', '?', '#']).next().unwrap_or(rest)
}

/// Is `domain` the `outlet` or one of its subdomains?
pub fn is_within(domain: &str, outlet: &str) -> bool {
    domain.strip_suffix(outlet).is_some_and(|below| below.is_empty() || below.ends_with('.'))
}
