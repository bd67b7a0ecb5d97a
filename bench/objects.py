"""Correct objects of realistic size, around the Pod in request.json."""

import copy
import json
import uuid

from documents import named
from harness import HERE, Json

REVIEW: Json = json.loads((HERE / "request.json").read_text())
POD: Json = REVIEW["request"]["object"]
PATHS: dict[str, str] = {
    "Namespace": "/api/v1/namespaces",
    "Node": "/api/v1/nodes",
    "PersistentVolume": "/api/v1/persistentvolumes",
    "StorageClass": "/apis/storage.k8s.io/v1/storageclasses",
    "Deployment": "/apis/apps/v1/namespaces/{}/deployments",
}


def path_of(item: Json) -> str:
    """The collection that holds it."""
    default = f"/api/v1/namespaces/{{}}/{item['kind'].lower()}s"
    return PATHS.get(item["kind"], default).format(item["metadata"].get("namespace"))


def review_of(item: Json) -> Json:
    review = copy.deepcopy(REVIEW)
    group, _, version = item["apiVersion"].rpartition("/")
    kind = {"group": group, "version": version, "kind": item["kind"]}
    resource = {"group": group, "version": version, "resource": path_of(item).rsplit("/", 1)[1]}
    review["request"] |= {"uid": str(uuid.uuid4()), "kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource}
    review["request"] |= {"object": item, "name": item["metadata"]["name"], "namespace": item["metadata"].get("namespace", "")}
    return review


def namespace_with_basics(name: str) -> list[Json]:
    """A namespace with what the Pod refers to."""
    return [
        named("v1", "Namespace", name),
        named("v1", "ServiceAccount", "checkout", name),
        named("v1", "ConfigMap", "checkout", name, data={"mode": "live"}),
        named("v1", "ConfigMap", "kube-root-ca.crt", name, data={"ca.crt": "none"}),
    ]


def labels_of(app: str) -> Json:
    return {"app": app, "team": "payments", "app.kubernetes.io/part-of": "shop", "app.kubernetes.io/version": "1.42.0"}


def pod_spec(app: str) -> Json:
    spec = copy.deepcopy(POD["spec"])
    # No two workloads are quite alike, so nothing can be shared between them.
    spec["containers"][0]["name"] = app
    spec["containers"][1]["ports"][0]["name"] = "proxy"
    spec["containers"][1]["readinessProbe"]["httpGet"]["port"] = "proxy"
    return spec


def deployment(app: str, namespace: str) -> Json:
    template = {"metadata": {"labels": labels_of(app)}, "spec": pod_spec(app)}
    spec = {"replicas": 10, "selector": {"matchLabels": {"app": app}}, "template": template}
    return named("apps/v1", "Deployment", app, namespace, labels_of(app), spec=spec)


def pod(name: str, app: str, namespace: str) -> Json:
    item = named("v1", "Pod", name, namespace, labels_of(app), spec=pod_spec(app))
    item["metadata"]["ownerReferences"] = [POD["metadata"]["ownerReferences"][0] | {"name": f"{app}-7d9c5b6f8d"}]
    return item


def service(app: str, namespace: str) -> Json:
    spec = {"clusterIP": "None", "selector": {"app": app}, "ports": [{"name": "http", "port": 80, "targetPort": "http"}]}
    return named("v1", "Service", app, namespace, spec=spec)


def application(app: str, namespace: str) -> list[Json]:
    settings = named("v1", "ConfigMap", app, namespace, data={f"key-{n}": "value" for n in range(10)})
    return [settings, service(app, namespace), deployment(app, namespace), pod(f"{app}-x7k2p", app, namespace)]


def node(name: str) -> Json:
    labels = {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}
    labels |= {"topology.kubernetes.io/zone": "zone-a"} | {f"example.com/feature-{n}": "true" for n in range(16)}
    room = {"cpu": "64", "memory": "256Gi", "ephemeral-storage": "500Gi", "hugepages-2Mi": "0", "pods": "110"}
    images = [{"names": [f"registry.example.com/i{n}@sha256:{n:064}", f"registry.example.com/i{n}:1"], "sizeBytes": 1 << 27} for n in range(50)]
    status = {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}], "images": images}
    return named("v1", "Node", name, labels=labels, status=status)


def storage_class() -> Json:
    return named("storage.k8s.io/v1", "StorageClass", "standard", provisioner="rancher.io/local-path", volumeBindingMode="WaitForFirstConsumer")


def claim(name: str, namespace: str, **more: object) -> Json:
    spec = {"storageClassName": "standard", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}, **more}
    return named("v1", "PersistentVolumeClaim", name, namespace, spec=spec)


def volume(name: str, hostname: str, **more: object) -> Json:
    term = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": [hostname]}]}
    spec = {"storageClassName": "standard", "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}, "local": {"path": "/mnt"}}
    return named("v1", "PersistentVolume", name, labels={"disk": name}, spec=spec | {"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}, **more})
