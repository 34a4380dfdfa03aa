"""Tables on which dice are put on cards, while hands never stop. Such a card is called a mat here."""
