"""What is not news. Noise is judged by what an object is and where it stands; when unsure, it is reported."""
