# Alert rules for Lapwing. They expect its targets, workers included, under the job name "lapwing".
# Series from the database are the same on every target, so `max` makes one alert of them.
groups:
  - name: lapwing
    rules:
      - alert: LapwingDown
        expr: up{job="lapwing"} == 0 or absent(up{job="lapwing"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Lapwing does not answer, or cannot reach its database. Some providers never send a webhook twice.

      - alert: LapwingNotReady
        expr: lapwing_ready == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The database or the data directory takes no write. Look for a full disk or another program's lock.

      - alert: LapwingFileStoreFailing
        expr: max(lapwing_troubles{kind="fileStore"}) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The file store cannot be used, and workouts wait for it. The Status page has the error.

      - alert: LapwingQueueStuck
        expr: max(lapwing_oldest_queued_seconds{lane="live"}) > 600
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A live job has been queued for over 10 minutes. See that a worker is running.

      - alert: LapwingDeadLetters
        expr: max by (lane) (lapwing_jobs{state="dead"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Jobs have given up, and have not healed by themselves. See the dead letters.

      - alert: LapwingChoresStuck
        expr: max(lapwing_troubles{kind="chore"}) > 0 or max(lapwing_upkeep_age_seconds) > 600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Scheduled work fails or has stopped, so retries and checks may not run. See the Status page.

      - alert: LapwingClockWrong
        expr: abs(lapwing_time_seconds - timestamp(lapwing_time_seconds)) > 120 or lapwing_troubles{kind="clock"} > 0
        labels: { severity: warning }
        annotations:
          summary: A host's clock has jumped, or differs from that of Prometheus. Check its time.

      - alert: LapwingWorkoutsMissed
        expr: max by (provider) (lapwing_periods_to_resend) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Lapwing was stopped, and cannot fetch what it missed. `lapwing doctor` names the period to resend.

      - alert: LapwingRestarting
        expr: changes(process_start_time_seconds{job="lapwing"}[30m]) >= 3
        labels: { severity: critical }
        annotations:
          summary: A process has started three times in half an hour. See its log.

      - alert: LapwingMemoryHigh
        expr: process_resident_memory_bytes{job="lapwing"} > 700e6
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: A process holds over 700 MB, which no input within the limits should make it do.

      - alert: LapwingRequestsFailing
        expr: sum(increase(lapwing_failed_requests_total{status=~"5.."}[10m])) >= 3
        labels: { severity: critical }
        annotations:
          summary: Requests or webhooks are being answered with a server error. See the log.

      - alert: LapwingRequestsLimited
        expr: sum(increase(lapwing_failed_requests_total{status=~"408|429"}[10m])) >= 50
        labels: { severity: warning }
        annotations:
          summary: Many requests are too frequent or too slow, and are being refused.

      - alert: LapwingReceiverFailing
        expr: max by (endpoint) (lapwing_receiver_failing_seconds) > 900
        labels: { severity: warning }
        annotations:
          summary: A webhook receiver has taken nothing for 15 minutes. See its deliveries.

      - alert: LapwingProviderUnhealthy
        expr: max by (provider) (lapwing_provider_healthy) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A provider is down, limits calls, refuses the settings or sends no webhooks here. See the Status page.

      - alert: LapwingWebhooksRefused
        expr: max by (of) (increase(lapwing_counted_total{what="refused"}[30m])) >= 10
        labels: { severity: warning }
        annotations:
          summary: A provider's webhooks fail verification, which suggests a wrong secret.

      - alert: LapwingConnectionsPaused
        expr: >-
          max by (provider) (lapwing_paused_connections) >= 3
          and max by (provider) (lapwing_paused_connections / lapwing_connections) >= 0.2
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A fifth or more of a provider's connections are paused, which is seldom the athletes' own doing.

      - alert: LapwingHeld
        expr: max(lapwing_held) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A restored or copied installation calls nothing outside. If it replaces the original, run `lapwing confirm-move`.
