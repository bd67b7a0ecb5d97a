//! Image references, read and completed as the kubelet and containerd do.

const DEFAULT_REGISTRY: &str = "docker.io";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    /// With its port, if it has one.
    pub registry: &'a str,
    /// As written: see [`Image::path`].
    pub repository: &'a str,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
}

impl<'a> Image<'a> {
    /// `None` for what no runtime would pull.
    pub fn parse(reference: &'a str) -> Option<Self> {
        let (name, digest) = reference.split_once('@').map_or((reference, None), |(name, digest)| (name, Some(digest)));
        let (registry, rest) = match name.split_once('/') {
            Some((first, rest)) if names_registry(first) => (canonical_registry(first), rest),
            _ => (DEFAULT_REGISTRY, name),
        };
        let (repository, tag) = rest.split_once(':').map_or((rest, None), |(path, tag)| (path, Some(tag)));
        let is_valid = is_registry(registry)
            && repository.split('/').all(is_path_component)
            && tag.is_none_or(is_tag)
            && digest.is_none_or(is_digest);
        is_valid.then_some(Self { registry, repository, tag, digest })
    }

    /// No tag means `latest`.
    pub fn is_latest(&self) -> bool {
        self.tag.is_none_or(|tag| tag == "latest")
    }

    /// The parts of the repository's full name: Docker Hub's `nginx` is `library/nginx`.
    pub fn path(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_official = self.registry == DEFAULT_REGISTRY && !self.repository.contains('/');
        is_official.then_some("library").into_iter().chain(self.repository.split('/'))
    }
}

/// Why the kubelet cannot parse a reference, to follow "it". `None` if it can.
pub fn fault(reference: &str) -> Option<&'static str> {
    // A first part that is no host, such as `my_host.example`, is still a valid start of a path.
    let parses_as_path = || {
        reference.split_once('/').is_some_and(|(first, rest)| {
            is_path_component(first) && Image::parse(&format!("localhost/{rest}")).is_some()
        })
    };
    if Image::parse(reference).is_some() || parses_as_path() {
        return None;
    }
    let (name, digest) = reference.split_once('@').map_or((reference, None), |(name, digest)| (name, Some(digest)));
    let tag = name.rsplit('/').next().and_then(|last| last.split_once(':')).map(|(_, tag)| tag);
    Some(if reference.contains(['$', '{', '%', '<']) {
        "holds a placeholder or what a template left behind"
    } else if reference.contains("://") {
        "starts with a URL scheme"
    } else if reference.contains(char::is_whitespace) {
        "holds white space"
    } else if digest.is_some_and(|digest| !is_digest(digest)) {
        "has a malformed digest"
    } else if tag == Some("") {
        "has an empty tag"
    } else if tag.is_some_and(|tag| tag.contains(':')) {
        "has two tags"
    } else if tag.is_some_and(|tag| !is_tag(tag)) {
        "has a tag that is not up to 128 letters, digits, `_`, `.` and `-`"
    } else if name.split([':']).next().is_some_and(|path| path.split('/').any(str::is_empty)) {
        "has an empty part"
    } else {
        "has a repository that is not lower-case letters, digits and separators"
    })
}

/// Whether the part before the first slash is a host, and not a user of Docker Hub.
pub fn names_registry(first: &str) -> bool {
    first == "localhost" || first.contains(|c: char| matches!(c, '.' | ':') || c.is_ascii_uppercase())
}

pub fn canonical_registry(host: &str) -> &str {
    if host == "index.docker.io" { DEFAULT_REGISTRY } else { host }
}

/// A host name or a bracketed IPv6 address, with or without a port.
pub fn is_registry(registry: &str) -> bool {
    let is_port = |port: &str| consists_of(port, |c| c.is_ascii_digit());
    let host = registry.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(registry, |(host, _)| host);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => consists_of(address, |c| c.is_ascii_hexdigit() || c == ':'),
        None => host.split('.').all(|label| consists_of(label, |c| c.is_ascii_alphanumeric() || c == '-')),
    }
}

pub fn is_path_component(part: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_separator = |run: &str| matches!(run, "." | "_" | "__") || run.chars().all(|c| c == '-');
    part.starts_with(is_plain)
        && part.ends_with(is_plain)
        && (consists_of(part, |c| is_plain(c) || c == '-') || part.split(is_plain).all(is_separator))
}

fn is_tag(tag: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-');
    tag.len() <= 128 && !tag.starts_with(['.', '-']) && consists_of(tag, is_allowed)
}

fn is_digest(digest: &str) -> bool {
    digest.split_once(':').is_some_and(|(algorithm, hex)| {
        matches!((algorithm, hex.len()), ("sha256", 64) | ("sha384", 96) | ("sha512", 128))
            && consists_of(hex, |c| matches!(c, '0'..='9' | 'a'..='f'))
    })
}

/// `is_allowed` must allow only ASCII.
fn consists_of(text: &str, is_allowed: impl Fn(char) -> bool) -> bool {
    !text.is_empty() && text.bytes().map(char::from).all(is_allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_names_are_completed() {
        for (reference, full, tag) in [
            ("nginx", "docker.io/library/nginx", None),
            ("index.docker.io/nginx:1.27", "docker.io/library/nginx", Some("1.27")),
            ("acme/web", "docker.io/acme/web", None),
            ("example.com:5000", "docker.io/library/example.com", Some("5000")),
            ("localhost/web", "localhost/web", None),
            ("[::1]:5000/a/b__c:v1", "[::1]:5000/a/b__c", Some("v1")),
        ] {
            let image = Image::parse(reference).unwrap();
            let parts: Vec<&str> = [image.registry].into_iter().chain(image.path()).collect();
            assert_eq!((parts.join("/").as_str(), image.tag), (full, tag));
        }
    }

    #[test]
    fn what_no_runtime_pulls_is_not_an_image() {
        for reference in ["", "a.io/b/../c", "a.io//b", "a.io@b.io/c", "a.io:x/b", "Web", "web:", "web@sha256:12"] {
            assert_eq!(Image::parse(reference), None, "{reference}");
        }
    }
}
