# Stands in for a coding agent. Its first attempt does half of the job, and its second the rest.
sed -e 's/return 490$/return 490 if grams <= 2000 else 840/' -e 's/return 0$/return 490/' postage.py > next.py
mv next.py postage.py
