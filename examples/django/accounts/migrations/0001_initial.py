from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="HandledEvent",
            fields=[("id", models.CharField(max_length=64, primary_key=True, serialize=False))],
        ),
    ]
