use crate::cluster::digest::ConfigKeys;
use crate::k8s::addons::external_secrets;
use crate::k8s::addons::{cloudnative_pg, secret_operators};
use crate::k8s::{ConfigReader, ConfigUse};
use crate::rules::addons::links::key_hint;
use crate::rules::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct GeneratedSecretKeyMissing {}

impl Rule for GeneratedSecretKeyMissing {
    const META: Meta = Meta {
        id: "generated-secret-key-missing",
        group: Group::ExternalSecrets,
        kinds: kind::WORKLOADS,
        only_with: &["secret", "secretKeyRef"],
        needs: &[
            &external_secrets::EXTERNAL_SECRET,
            &external_secrets::CLUSTER_EXTERNAL_SECRET,
            &secret_operators::SEALED_SECRET,
            &secret_operators::SECRET_PROVIDER_CLASS,
            &cloudnative_pg::CLUSTER,
        ],
        reads_other_kinds: true,
        summary: "A Pod reads a key that the maker of its Secret does not write",
        why: "The Pod waits in CreateContainerConfigError or ContainerCreating. An ExternalSecret writes the keys of \
              `data`, or of its template if it has one; with `dataFrom`, `templateFrom` or a merging policy they \
              cannot be known. SealedSecrets, SecretProviderClasses, Certificates and CloudNativePG clusters state \
              their keys too. \
              Optional references pass, and so does a Helm upgrade, which changes the workload first. The rule reads \
              no Secrets.",
        remedy: "Correct the key, or have the maker write it.",
        example: example!(
            cluster = [
                object!("external-secrets.io/v1", "ExternalSecret", "mail"),
                "\n  data: [{secretKey: password, remoteRef: {key: mail}}]"
            ],
            start =
                [deployment!("mail"), "\n      containers:\n      - name: mail\n        image: mail:1.4\n        env:"],
            bad = "\n        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: mail, key: smtp-password}}}",
            good = "\n        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: mail, key: password}}}",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        if object.has_finished() || cx.is_helm_upgrade(object) {
            return Ok(());
        }
        ConfigUse::each(object, |used| {
            if used.kind == &kind::SECRET && used.keys().next().is_some() {
                let checked = check_keys(used, object.namespace(), cx, out);
                out.note(checked);
            }
        });
        Ok(())
    }
}

fn check_keys<'a>(used: ConfigUse<'a>, namespace: &str, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
    let name = used.name.text();
    let Some(to_come) = cx.cluster.keys_to_come(&kind::SECRET, namespace, name)? else { return Ok(()) };
    let stored = cx.cluster.cached().table::<ConfigKeys>().only(&kind::SECRET).get(namespace, name).ok().flatten();
    let is_stored = |key: &str| stored.is_some_and(|stored| stored.keys().any(|stored| stored == key));
    for key in used.keys().filter(|key| !to_come.has(key.text()) && !is_stored(key.text())) {
        // The finding rests on the maker, so the webhook reads that again.
        cx.cluster.named(to_come.maker.kind).get(namespace, &to_come.maker.name)?;
        let hint = key_hint(key.text(), &to_come.keys().collect::<Vec<_>>());
        let state = match used.reader {
            ConfigReader::Volume(_) => "ContainerCreating",
            ConfigReader::Environment(_) => "CreateContainerConfigError",
        };
        let message = format!(
            "{} writes no key `{}` to Secret `{name}`{hint} The Pod will stay in {state}.",
            to_come.maker,
            key.text()
        );
        out.report(key, message).offending(format_args!("{name}/{}", key.text())).rests_on_absence();
    }
    Ok(())
}
