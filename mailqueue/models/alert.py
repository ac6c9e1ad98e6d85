"""The troubles that staff have been told of, or are about to be."""

from django.db import models


class Alert(models.Model):
    code = models.CharField(max_length=20, unique=True)
    began_at = models.DateTimeField()
    announced = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.code
