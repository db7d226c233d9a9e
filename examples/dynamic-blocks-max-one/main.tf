# Give a command to probe with it; give null to probe over HTTP.
variable "probe_command" {
  type    = list(string)
  default = ["pg_isready"]
}

locals {
  http_paths = var.probe_command == null ? ["/healthz"] : []
  commands   = var.probe_command == null ? [] : [var.probe_command]
}

resource "kubernetes_pod_v1" "db" {
  metadata {
    name = "db"
  }

  spec {
    container {
      name  = "db"
      image = "postgres:16"

      # A container takes at most one liveness_probe.
      dynamic "liveness_probe" {
        for_each = local.http_paths
        content {
          http_get {
            path = liveness_probe.value
            port = 8080
          }
        }
      }

      dynamic "liveness_probe" {
        for_each = local.commands
        content {
          exec {
            command = liveness_probe.value
          }
        }
      }
    }
  }
}
