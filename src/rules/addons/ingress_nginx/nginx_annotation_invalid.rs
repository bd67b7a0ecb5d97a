use std::net::IpAddr;

use crate::k8s::addons::ingress_nginx::PREFIX;
use crate::rules::addons::ingress_controller::reads_nginx_prefix;
use crate::rules::fields::placeholder::known;
use crate::rules::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct NginxAnnotationInvalid {}

impl Rule for NginxAnnotationInvalid {
    const META: Meta = Meta {
        id: "nginx-annotation-invalid",
        group: Group::IngressNginx,
        kinds: &[&kind::INGRESS],
        needs: &[&kind::INGRESS_CLASS],
        reads_other_kinds: true,
        summary: "A setting for ingress-nginx has a value that it cannot parse",
        why: "A bad list of source addresses closes the Ingress to everyone. For a bad number, size, switch or choice \
              the controller uses its default or refuses the Ingress, and says so only in its log. A snippet with a \
              stray annotation, an open quote or block, or no final `;` stops nginx from reloading, for every Ingress. \
              Snippets with Lua are not judged.",
        remedy: "Correct the value.",
        example: example!(
            cluster =
                [object!("networking.k8s.io/v1", "IngressClass", "nginx"), "\n  controller: k8s.io/ingress-nginx"],
            start = "\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: files",
            bad = "\n  annotations: {nginx.ingress.kubernetes.io/proxy-body-size: 50Mi}",
            good = "\n  annotations: {nginx.ingress.kubernetes.io/proxy-body-size: 50m}",
            end = "
spec:
  ingressClassName: nginx
  defaultBackend: {service: {name: files, port: {number: 80}}}",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        for (key, at) in object.metadata().get("annotations").members() {
            let (Some((PREFIX, name)), Some(value)) = (key.split_once('/'), known(at)) else { continue };
            let Some(message) = fault(name, value) else { continue };
            if !reads_nginx_prefix(object, cx)? {
                return Ok(());
            }
            out.report(at, message);
        }
        Ok(())
    }
}

fn fault(name: &str, value: &str) -> Option<String> {
    const DROPPED: &str = "ingress-nginx will not apply the setting, and may refuse the Ingress.";
    match name {
        "allowlist-source-range" | "whitelist-source-range" | "denylist-source-range" => {
            Some(format!("{} Every request will be refused.", address_fault(name, value)?))
        }
        "custom-headers" => (!value.is_empty() && !value.contains('/'))
            .then(|| format!("`{name}` must name its ConfigMap as `namespace/name`. Every request will get 503.")),
        "limit-allowlist" | "limit-whitelist" => Some(format!("{} {DROPPED}", address_fault(name, value)?)),
        "auth-snippet" | "configuration-snippet" | "server-snippet" | "stream-snippet" => Some(format!(
            "`{name}` {}. nginx will refuse its configuration, and take no more changes to any Ingress.",
            snippet_fault(value)?
        )),
        _ => Some(format!("`{name}` must be {}. {DROPPED}", unmet_form(name, value)?)),
    }
}

fn address_fault(name: &str, list: &str) -> Option<String> {
    let is_address = |entry: &&str| entry.parse::<IpAddr>().is_ok() || entry.parse::<ipnet::IpNet>().is_ok();
    Some(match list.split(',').map(str::trim).find(|entry| !is_address(entry))? {
        "" => format!("`{name}` has an empty entry, from a comma too many."),
        entry if entry.split_whitespace().all(|word| is_address(&word)) => {
            format!("`{name}` lacks a comma between two addresses.")
        }
        entry => format!("`{entry}` in `{name}` is not an IP address or a CIDR range."),
    })
}

/// What the setting takes, if the value is not that.
fn unmet_form(name: &str, value: &str) -> Option<String> {
    let unless = |fits: bool, form: &str| (!fits).then(|| form.to_owned());
    let among = |value: &str, choices: &[&str]| {
        (!choices.contains(&value.trim())).then(|| format!("one of `{}`", choices.join("`, `")))
    };
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match name {
        "auth-always-set-cookie"
        | "auth-keepalive-share-vars"
        | "auth-tls-pass-certificate-to-upstream"
        | "canary"
        | "cors-allow-credentials"
        | "disable-proxy-intercept-errors"
        | "enable-access-log"
        | "enable-cors"
        | "enable-global-auth"
        | "enable-modsecurity"
        | "enable-opentelemetry"
        | "enable-owasp-core-rules"
        | "enable-rewrite-log"
        | "force-ssl-redirect"
        | "from-to-www-redirect"
        | "http2-push-preload"
        | "preserve-trailing-slash"
        | "relative-redirects"
        | "service-upstream"
        | "session-cookie-change-on-failure"
        | "session-cookie-secure"
        | "ssl-passthrough"
        | "ssl-prefer-server-ciphers"
        | "ssl-redirect"
        | "upstream-hash-by-subset"
        | "use-port-in-redirects"
        | "use-regex" => {
            let booleans = ["1", "t", "T", "true", "True", "TRUE", "0", "f", "F", "false", "False", "FALSE"];
            unless(booleans.contains(&value), "`true` or `false`")
        }
        "auth-keepalive-timeout"
        | "cors-max-age"
        | "proxy-connect-timeout"
        | "proxy-next-upstream-timeout"
        | "proxy-read-timeout"
        | "proxy-send-timeout" => unless(value.parse::<i64>().is_ok(), "a whole number of seconds, with no unit"),
        "auth-keepalive"
        | "auth-keepalive-requests"
        | "auth-tls-verify-depth"
        | "canary-weight"
        | "canary-weight-total"
        | "limit-burst-multiplier"
        | "limit-connections"
        | "limit-rate"
        | "limit-rate-after"
        | "limit-rpm"
        | "limit-rps"
        | "permanent-redirect-code"
        | "proxy-buffers-number"
        | "proxy-next-upstream-tries"
        | "proxy-ssl-verify-depth"
        | "temporal-redirect-code"
        | "upstream-hash-by-subset-size" => unless(value.parse::<i64>().is_ok(), "a whole number, with no unit"),
        "client-body-buffer-size"
        | "proxy-body-size"
        | "proxy-buffer-size"
        | "proxy-busy-buffers-size"
        | "proxy-max-temp-file-size" => {
            let size = value.trim().to_ascii_lowercase();
            let number = size.strip_suffix(['b', 'k', 'm', 'g']).unwrap_or(&size);
            unless(is_digits(number.trim_end()), "a whole number with `k`, `m`, `g` or no unit")
        }
        "custom-http-errors" => {
            let is_error = |code: &str| matches!(code.trim().parse::<u16>(), Ok(400..=599));
            unless(value.split(',').all(is_error), "status codes from 400 to 599, separated by commas")
        }
        "rewrite-target" | "app-root" | "x-forwarded-prefix" => {
            let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-._~/:$".contains(letter);
            unless(value.trim().chars().all(is_allowed), "a path of letters, digits and `-._~/:$`")
        }
        "mirror-request-body"
        | "proxy-buffering"
        | "proxy-request-buffering"
        | "proxy-ssl-server-name"
        | "proxy-ssl-verify" => among(value, &["on", "off"]),
        "affinity" => unless(matches!(value.trim(), "cookie" | "none" | "false"), "`cookie`"),
        "affinity-canary-behavior" => among(value, &["sticky", "legacy"]),
        "affinity-mode" => among(value, &["balanced", "persistent"]),
        "auth-secret-type" => among(value, &["auth-file", "auth-map"]),
        "auth-tls-verify-client" => among(value, &["on", "off", "optional", "optional_no_ca"]),
        "auth-type" => among(value, &["basic", "digest"]),
        "backend-protocol" => {
            among(&value.to_ascii_uppercase(), &["HTTP", "HTTPS", "AUTO_HTTP", "GRPC", "GRPCS", "FCGI"])
        }
        "load-balance" => {
            among(value, &["round_robin", "ewma", "chash", "chashsubset", "sticky_balanced", "sticky_persistent"])
        }
        "proxy-http-version" => among(value, &["1.0", "1.1"]),
        "satisfy" => among(value, &["any", "all"]),
        "session-cookie-samesite" => among(&value.to_ascii_lowercase(), &["none", "lax", "strict"]),
        _ => None,
    }
}

/// Splits the text as nginx does: a quote, `#` or `}` is special only at the start of a word.
fn snippet_fault(snippet: &str) -> Option<String> {
    if snippet.contains("_by_lua") {
        return None;
    }
    let (mut rest, mut depth, mut directive) = (snippet.trim_start(), 0_i64, None);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '}' if directive.is_some() => break,
            ';' | '{' | '}' => {
                depth += i64::from(first == '{') - i64::from(first == '}');
                directive = None;
                1
            }
            '"' | '\'' => match find_unescaped(&rest[1..], |letter| letter == first) {
                Some(end) => end + 2,
                None => return Some("has a quote that is not closed".to_owned()),
            },
            _ => {
                let ends_word = |letter: char| letter.is_whitespace() || matches!(letter, ';' | '{');
                let word = &rest[..find_unescaped(rest, ends_word).unwrap_or(rest.len())];
                if directive.is_none() && depth == 0 && word.ends_with(':') {
                    return Some(format!(
                        "holds `{word}`, which is no directive but a YAML key that is indented too far"
                    ));
                }
                directive = directive.or(Some(word));
                word.len()
            }
        };
        rest = rest[length..].trim_start();
    }
    match directive {
        Some(name) => Some(format!("has no `;` after its `{name}` directive")),
        None => (depth != 0).then(|| "has braces that do not pair up".to_owned()),
    }
}

fn find_unescaped(text: &str, is_wanted: impl Fn(char) -> bool) -> Option<usize> {
    let mut letters = text.char_indices();
    while let Some((position, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if is_wanted(letter) {
            return Some(position);
        }
    }
    None
}
