"""Varied, correct applications for train.py. The benchmarks use none of them, so they measure work that was not trained on."""

from random import Random

from documents import Json, named

NAMESPACES: list[str] = ["billing", "search", "media-pipeline"]


def some(random: Random, share: float, **fields: object) -> Json:
    """Each field is kept with this probability."""
    return {key: value for key, value in fields.items() if random.random() < share}


def cluster() -> list[Json]:
    items = [named("storage.k8s.io/v1", "StorageClass", "disk", provisioner="disk.csi.example.org")]
    for number in range(12):
        name, resources = f"node-{number}", {"cpu": "16", "memory": "65842176Ki", "pods": "110", "ephemeral-storage": "200Gi"}
        labels = {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "topology.kubernetes.io/zone": f"zone-{number % 3}"}
        status = {"capacity": resources, "allocatable": resources, "conditions": [{"type": "Ready", "status": "True"}]}
        items.append(named("v1", "Node", name, labels=labels, spec={"podCIDR": f"10.8.{number}.0/24"}, status=status))
    for namespace in NAMESPACES:
        items += [named("v1", "Namespace", namespace), named("v1", "ServiceAccount", "default", namespace)]
        items.append(named("v1", "ConfigMap", "kube-root-ca.crt", namespace, data={"ca.crt": "certificate"}))
    return items


def container(random: Random, app: str, number: int) -> Json:
    port, name = 7000 + number, ["server", "exporter", "log-shipper"][number]
    check = random.choice([{"httpGet": {"path": "/-/up", "port": random.choice([port, name])}}] * 3 + [{"tcpSocket": {"port": port}}])
    probe = check | {"timeoutSeconds": 2, "periodSeconds": 15, "successThreshold": 1, "failureThreshold": 4}
    env = [{"name": f"SETTING_{n}", "value": random.choice(["on", "30s", "https://queue.example.org/v2"])} for n in range(random.randrange(6))]
    sources = some(random, 0.4, fieldRef={"fieldPath": "status.podIP"}, configMapKeyRef={"name": app, "key": "region"})
    env += [{"name": kind.upper(), "valueFrom": {kind: source}} for kind, source in sources.items()]
    requests = {"cpu": random.choice(["50m", "0.25", "1"]), "memory": random.choice(["64Mi", "300M", "1Gi"])}
    security = some(random, 0.7, allowPrivilegeEscalation=False, capabilities={"drop": ["ALL"]}, readOnlyRootFilesystem=True, runAsUser=1000, runAsNonRoot=True)
    registry = "docker.io/library" if random.random() < 0.15 else "registry.example.com/team"
    return {
        "name": name,
        "image": f"{registry}/{name}:{number}.{random.randrange(30)}.1",
        **some(random, 0.5, command=[f"/usr/bin/{name}"], args=["--config", "/settings/app.toml", f"--port={port}"]),
        "ports": [{"name": name, "containerPort": port, "protocol": "TCP"}],
        "env": env,
        "resources": {"requests": requests} | some(random, 0.7, limits={"memory": "2Gi"} | some(random, 0.5, cpu="2")),
        "volumeMounts": [{"name": "settings", "mountPath": "/settings"}, {"name": "token", "mountPath": "/run/token", "readOnly": True}],
        **some(random, 0.7, livenessProbe=probe, readinessProbe=probe, securityContext=security),
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
        "imagePullPolicy": "IfNotPresent",
    }


def pod_spec(random: Random, app: str, labels: Json) -> Json:
    token = [{"serviceAccountToken": {"path": "token"}}, {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca"}]}}]
    volumes = [{"name": "settings", "configMap": {"name": app, "defaultMode": 292}}, {"name": "token", "projected": {"sources": token}}]
    extra = some(random, 0.2, emptyDir={}, persistentVolumeClaim={"claimName": app})
    term = {"topologyKey": "topology.kubernetes.io/zone", "labelSelector": {"matchLabels": labels}}
    tolerations = [{"key": f"example.org/{key}", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 60} for key in ["spot", "drain"]]
    return {
        "volumes": volumes + [{"name": kind.lower(), kind: source} for kind, source in extra.items()],
        "containers": [container(random, app, number) for number in range(random.choice([1, 1, 2, 2, 3]))],
        "restartPolicy": "Always",
        "terminationGracePeriodSeconds": 45,
        "dnsPolicy": "ClusterFirst",
        "serviceAccountName": app,
        "securityContext": some(random, 0.5, fsGroup=1000, seccompProfile={"type": "RuntimeDefault"}),
        "schedulerName": "default-scheduler",
        **some(random, 0.7, tolerations=tolerations, priority=0, enableServiceLinks=True),
        **some(
            random,
            0.2,
            initContainers=[{"name": "migrate", "image": "registry.example.com/team/migrate:4"}],
            nodeSelector={"kubernetes.io/os": "linux"},
            affinity={"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 50, "podAffinityTerm": term}]}},
            topologySpreadConstraints=[term | {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}],
        ),
    }


def application(random: Random, number: int) -> list[Json]:
    """What a workload refers to, the workload, and last one of its Pods."""
    app, namespace = f"{random.choice(['api', 'indexer', 'thumbnail-worker'])}-{number}", random.choice(NAMESPACES)
    selector = {"app.kubernetes.io/name": app}
    labels = selector | some(random, 0.6, tier="backend", version="v3")
    spec = pod_spec(random, app, selector)
    workload = {"replicas": 3, "selector": {"matchLabels": selector}, "template": {"metadata": {"labels": labels}, "spec": spec}}
    kind = random.choice(["Deployment"] * 3 + ["StatefulSet"])
    claim = {"accessModes": ["ReadWriteMany"], "storageClassName": "disk", "resources": {"requests": {"storage": "5Gi"}}}
    service = {"selector": selector, "clusterIP": "None", "ports": [{"name": "web", "port": 80, "targetPort": "server"}]}
    pod = named("v1", "Pod", f"{app}-q4zfw", namespace, labels, spec=spec, status={"phase": "Pending"})
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": f"{app}-58c6", "uid": f"uid-{number}", "controller": True}
    pod["metadata"] |= some(random, 0.97, ownerReferences=[owner]) | some(random, 0.6, annotations={"example.org/revision": "17"})
    return [
        named("v1", "ServiceAccount", app, namespace),
        named("v1", "ConfigMap", app, namespace, labels, data={"region": "north", "app.toml": 'level = "info"\nworkers = 4\n'}),
        named("v1", "PersistentVolumeClaim", app, namespace, labels, spec=claim),
        named("v1", "Service", app, namespace, labels, spec=service),
        named("apps/v1", kind, app, namespace, labels, spec=workload | ({"serviceName": app} if kind == "StatefulSet" else {})),
        pod,
    ]
